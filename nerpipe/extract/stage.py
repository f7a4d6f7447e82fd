"""The extract stage: run the model over the documents' texts that it hasn't seen."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import Engine, open_engine
from nerpipe.extract.shard import ModelSource, extract_shard
from nerpipe.models.folder import ModelFolder
from nerpipe.progress import progress_bar
from nerpipe.storage import schemas
from nerpipe.storage.compaction import compact
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Checkpoints, Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest, Shard
from nerpipe.text.words import Indices

# Extracting this many shards takes about as long as starting a cluster.
_FEW_SHARDS = 2
# With more failures than this the fault is the model's or the machine's, not a document's.
_MOST_FAILURES_NARROWED = 8
_PARTS = 8

TextsByShard = dict[str, Indices]
"""The hashes of one job's texts, by the shard that holds them."""
Failure = tuple[Job, Exception]


def extract(
    corpus: Corpus,
    manifest: Manifest,
    config: CorpusConfig,
    *,
    model: ModelFolder,
    workers: Workers,
    record: RunRecord,
) -> None:
    store, extraction = corpus.store(manifest), manifest.extractions[model.id]
    with open_engine(corpus.scratch) as engine:
        view_extraction(engine, corpus, manifest, extraction.shards)
        pending = engine.hashes_by_shard(
            "FROM texts SEMI JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash) "
            "ANTI JOIN extracted USING (text_hash)",
            manifest.texts,
        )
    source = ModelSource(model, config.device)
    if pending:
        model.check_files()
        source = source.copied_to(store) if workers.are_remote else source

    def job_for(texts: TextsByShard) -> Job:
        call = partial(extract_shard, texts, store, source, config.language)
        return Job(f"Shard {', '.join(map(store.url, texts))}", call, texts)

    checkpoints = Checkpoints(corpus, manifest)
    bar = progress_bar("Extracting", unit="documents", total=_size(pending))

    def attempt(jobs_texts: Iterable[TextsByShard]) -> list[Failure]:
        failures = []
        for job, outcome in workers.run(map(job_for, jobs_texts), store=store, few=_FEW_SHARDS):
            if isinstance(outcome, Exception):
                failures.append((job, outcome))
                continue
            extraction.shards.append(outcome.shard)
            record.documents_extracted += outcome.shard.texts
            record.words_extracted += outcome.words
            record.mentions_found += outcome.mentions
            checkpoints.save_if_due()
            bar.update(outcome.shard.texts)
        return failures

    with bar:
        failures = attempt(_even_jobs(pending, manifest, config.shard_chars))
        if len(failures) <= _MOST_FAILURES_NARROWED:
            failures = [cause for failure in failures for cause in _narrow(failure, attempt)]
    record.errors += _describe(failures, corpus, manifest)
    complete = not failures
    corpus.save_manifest(manifest)
    tidy_mentions(corpus, manifest, config.shard_chars)
    extraction.covers = manifest.catalogue if complete else None
    if complete or record.documents_extracted or manifest.model is None:
        manifest.model = model.id  # A model that failed everywhere doesn't displace one that works.
    corpus.save_manifest(manifest)


def tidy_mentions(corpus: Corpus, manifest: Manifest, shard_chars: int) -> None:
    with open_engine(corpus.scratch) as engine:
        for extraction in manifest.extractions.values():
            for shards in filter(None, (extraction.shards, extraction.marked)):
                view_extraction(engine, corpus, manifest, shards)
                live = "FROM extracted SEMI JOIN stored_records USING (text_hash)"
                shards[:] = compact(
                    corpus.store(manifest),
                    shards,
                    engine.hashes_by_shard(live, shards),
                    must_rewrite=set(),
                    shard_chars=shard_chars,
                )


def view_extraction(engine: Engine, corpus: Corpus, manifest: Manifest, done: list[Shard]) -> None:
    store = corpus.store(manifest)
    engine.view_documents(corpus, manifest)
    engine.view_shards("extracted", store, (shard.name for shard in done), schemas.MENTIONS)


def _size(texts: TextsByShard) -> int:
    return sum(map(len, texts.values()))


def _narrow(
    failure: Failure, attempt: Callable[[list[TextsByShard]], list[Failure]]
) -> list[Failure]:
    """Try a failed job in ever smaller parts, so that one document holds back no other."""
    texts: TextsByShard = failure[0].subject
    if _size(texts) == 1:
        return [failure]
    parts = [
        {
            name: found
            for name, hashes in texts.items()
            if len(found := np.intersect1d(hashes, part))
        }
        for part in np.array_split(np.concatenate([*texts.values()]), min(_PARTS, _size(texts)))
    ]
    failures = attempt(parts)
    if len(failures) == len(parts):
        return [failure]
    return [cause for failed in failures for cause in _narrow(failed, attempt)]


def _describe(failures: list[Failure], corpus: Corpus, manifest: Manifest) -> list[str]:
    """Each message names the shard, and where in its source the job's first document stands."""
    if not failures:
        return []
    firsts = [int(next(iter(job.subject.values()))[0]) for job, _ in failures]
    with open_engine(corpus.scratch) as engine:
        engine.view_catalogue(corpus, manifest)
        engine.view_table("failed", pa.table({"text_hash": firsts}))
        places = dict(engine.run("document_places").fetchall())
    messages = []
    for (job, error), first in zip(failures, firsts, strict=True):
        more = f", and {count:,} more documents" if (count := _size(job.subject) - 1) else ""
        messages.append(f"{job.name} ({places[first]}{more}): {error}")
    return messages


def _even_jobs(
    pending: TextsByShard, manifest: Manifest, shard_chars: int
) -> Iterator[TextsByShard]:
    """Shards with only a few pending texts share a job, so that its output is not tiny."""
    texts: TextsByShard = {}
    chars = 0.0
    for shard in manifest.texts:
        if shard.name in pending:
            texts[shard.name] = pending[shard.name]
            chars += shard.chars * len(pending[shard.name]) / shard.texts
            if chars >= shard_chars / 2:
                yield texts
                texts, chars = {}, 0
    if texts:
        yield texts
