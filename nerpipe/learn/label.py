"""The label stage: turn corpora into training examples, using the loaded titles."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import Engine, open_engine
from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example
from nerpipe.examples.jsonl import example_line, writing_examples
from nerpipe.labelling.concepts import label_texts
from nerpipe.labelling.taggers import load_tagger
from nerpipe.progress import progress_bar
from nerpipe.storage.compaction import read_rows
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import new_name
from nerpipe.storage.store import ShardStore
from nerpipe.storage.workspace import Workspace
from nerpipe.text.words import Indices

log = logging.getLogger(__name__)
# A document's part is chosen by the last digit of its doc_id, so that it stays in that part as the
# corpus grows.
_TENTHS = {None: list(range(10)), "train": list(range(8)), "dev": [8], "test": [9]}


@dataclass(frozen=True, kw_only=True)
class Labeller:
    language: str
    tagger: str
    stanza_dir: str | None
    titles: str
    """The name of the file of title hashes. It is kept with the shards for every worker to read."""


def label(
    workspace: Workspace,
    corpora: list[str],
    out: str,
    *,
    since: date | None = None,
    before: date | None = None,
    part: str | None = None,
    tagger: str = "bundled",
    stanza_dir: str | None = None,
    workers: int = 0,
) -> dict[str, int]:
    """Write one example for each document, in an order that doesn't depend on the shards."""
    chosen = [workspace.known_corpus(name) for name in dict.fromkeys(corpora)]
    languages = {workspace.corpora()[corpus.name].language for corpus in chosen}
    if len(languages) != 1:
        raise NerpipeError(f"Label corpora of one language at a time, not {sorted(languages)}.")
    (language,) = languages
    load_tagger(tagger, language, stanza_dir)  # Fail once here, not once for each shard.
    if part not in _TENTHS:
        raise NerpipeError(f"There is no part {part!r}. Use train, dev or test.")
    selection = {"since": since, "until": before, "tenths": _TENTHS[part]}
    counts = {"documents": 0, "words": 0, "concepts": 0}
    with ExitStack() as held:
        for corpus in chosen:
            held.enter_context(corpus.writing())
            held.callback(corpus.clean_up)
        write = held.enter_context(writing_examples(out))
        engine = held.enter_context(open_engine(chosen[0].scratch))
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(dir=chosen[0].scratch)))
        keys = _title_keys(engine, workspace, chosen)
        labeller = Labeller(
            language=language, tagger=tagger, stanza_dir=stanza_dir, titles=f"probes/{new_name()}"
        )
        jobs = {corpus: list(_jobs(engine, corpus, labeller, selection)) for corpus in chosen}
        if not any(jobs.values()):
            raise NerpipeError(
                f"There are no documents to label in {', '.join(corpora)}"
                + (
                    " that match. Widen the choice."
                    if since or before or part
                    else ". Ingest some."
                )
            )
        with progress_bar("Labelling", unit="shards", total=sum(map(len, jobs.values()))) as bar:
            for corpus, its_jobs in jobs.items():
                scheduler = workspace.corpora()[corpus.name].scheduler
                store = corpus.store(corpus.manifest())
                store.put(labeller.titles, keys.tobytes())
                with Workers(workers, scheduler) as pool:
                    for job, outcome in pool.run(its_jobs, store=store, few=2):
                        if isinstance(outcome, Exception):
                            raise NerpipeError(f"{job.name}: {outcome}")
                        table, found = outcome
                        pq.write_table(table, scratch / f"{new_name()}.parquet")
                        counts = {name: count + found[name] for name, count in counts.items()}
                        bar.update()
        engine.view_files("labelled", scratch.glob("*.parquet"))
        lines = engine.connection.execute("SELECT line FROM labelled ORDER BY doc, text_hash")
        while rows := lines.fetchmany(256):
            write(b"".join(line for (line,) in rows))
    log.info(
        "Labelled {concepts:,} concepts in {documents:,} documents ({words:,} words).".format(
            **counts
        )
    )
    return counts


def _title_keys(engine: Engine, workspace: Workspace, corpora: list[Corpus]) -> Indices:
    catalogues = [(corpus, corpus.manifest().catalogue) for corpus in corpora]
    unpublished = [corpus.derived(name) / "titles.parquet" for corpus, name in catalogues if name]
    with workspace.publishing():
        engine.view_titles(workspace.title_files() + unpublished)
        keys = engine.connection.sql("SELECT title_key FROM titles").fetchnumpy()["title_key"]
    if not len(keys):
        raise NerpipeError(
            f"{workspace.path} has no Wikipedia titles. Load some with `nerpipe titles FILE`."
        )
    return np.sort(keys)


def _jobs(
    engine: Engine, corpus: Corpus, labeller: Labeller, selection: dict[str, Any]
) -> Iterator[Job]:
    manifest = corpus.manifest()
    store = corpus.store(manifest)
    engine.view_documents(corpus, manifest)
    for file, hashes, names in engine.run("documents_to_label", **selection).fetchall():
        shard, docs = f"texts/{file}", dict(zip(hashes, names, strict=True))
        yield Job(f"Shard {store.url(shard)}", partial(label_shard, store, shard, docs, labeller))


@lru_cache(maxsize=1)
def _load_titles(store: ShardStore, name: str) -> Indices:
    if store.is_remote:
        return np.frombuffer(store.get(name), np.int64)
    return np.memmap(store.url(name), np.int64, "r")  # One machine's workers share its pages.


def label_shard(
    store: ShardStore, shard: str, docs: dict[int, str], labeller: Labeller
) -> tuple[pa.Table, dict[str, int]]:
    torch.set_num_threads(1)
    table = read_rows(store, shard, np.array(list(docs)))
    texts, names = table["text"].to_pylist(), [docs[key] for key in table["text_hash"].to_pylist()]
    spans = label_texts(
        texts,
        language=labeller.language,
        title_keys=_load_titles(store, labeller.titles),
        tagger=load_tagger(labeller.tagger, labeller.language, labeller.stanza_dir),
    )
    lines = [
        example_line(Example(text=text, spans=found, doc=name))
        for text, found, name in zip(texts, spans, names, strict=True)
    ]
    labelled = pa.table({"doc": names, "text_hash": table["text_hash"], "line": lines})
    words = sum(len(text.split()) for text in texts)
    return labelled, {"documents": len(texts), "words": words, "concepts": sum(map(len, spans))}
