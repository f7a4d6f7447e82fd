"""The extract stage: run each layer's finder over the documents' texts that it hasn't seen."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import open_engine
from nerpipe.extract.finders import Finders
from nerpipe.extract.reuse import KEPT, Outdated, StoredLayers
from nerpipe.extract.shard import TextsByShard, extract_shard
from nerpipe.extract.space import warn_of_small_disk
from nerpipe.progress import progress_bar
from nerpipe.storage.compaction import compact
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Checkpoints, Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest

# Extracting this many shards takes about as long as starting a cluster.
_FEW_SHARDS = 2
# If more jobs fail than this, the model or the machine is at fault, so no search is made for a bad
# document.
_MOST_FAILURES_NARROWED = 8
_PARTS = 8

Failure = tuple[Job, Exception]


def extract(
    corpus: Corpus,
    manifest: Manifest,
    config: CorpusConfig,
    *,
    model: str,
    finders: Finders,
    workers: Workers,
    record: RunRecord,
) -> None:
    """Extract the documents that lack their mentions, and add the new shards to the manifest.

    `model` is the id of the concepts model. The manifest must already have an extraction for it.
    """
    store, extraction = corpus.store(manifest), manifest.extractions[model]
    with open_engine(corpus.scratch) as engine:
        engine.view_documents(corpus, manifest)
        outdated = Outdated(engine, store, extraction)
        current = list(set(extraction.shards) - set(outdated.shards))
        engine.view_mentions("extracted", store, current)
        pending = engine.hashes_by_shard(
            f"FROM texts {KEPT} ANTI JOIN extracted USING (text_hash)", manifest.texts
        )
        stored = StoredLayers(engine, store, manifest, extraction, with_concepts=outdated.shards)
    if pending:
        sizes = (s.chars * len(pending.get(s.name, ())) / max(s.texts, 1) for s in manifest.texts)
        all_chars = sum(shard.chars for shard in manifest.texts)
        warn_of_small_disk(corpus.path, sum(sizes), all_chars, has_shards=not store.is_remote)
        finders = finders.ready_for(store, are_remote=workers.are_remote)

    shares = list(_even_jobs(pending, manifest, config.shard_chars))
    # A few shards need no cluster, so their layers run in threads that share this machine's cores.
    # Slow models get no threads, because Ctrl-C has to wait until a thread has finished.
    threads = workers.count if 0 < len(shares) <= _FEW_SHARDS and finders.are_quick else 1

    def job_for(texts: TextsByShard) -> Job:
        call = partial(extract_shard, texts, store, finders, stored.of(texts), threads)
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
            outdated.drop(stored.of(job.subject).get("concepts", {}))
            record.documents_extracted += outcome.documents
            record.words_extracted += outcome.words
            record.mentions_found += outcome.mentions
            checkpoints.save_if_due()
            bar.update(outcome.shard.texts)
        return failures

    with bar:
        failures = attempt(shares)
        if len(failures) <= _MOST_FAILURES_NARROWED:
            failures = [cause for failure in failures for cause in _narrow(failure, attempt)]
    record.errors += _describe(failures, corpus, manifest)
    complete = not failures
    corpus.save_manifest(manifest)
    tidy_mentions(corpus, manifest, config.shard_chars)
    extraction.covers = manifest.catalogue if complete else None
    if complete or record.documents_extracted or manifest.model is None:
        manifest.model = model  # A model that failed everywhere doesn't displace one that works.
    corpus.save_manifest(manifest)


def tidy_mentions(corpus: Corpus, manifest: Manifest, shard_chars: int) -> None:
    store = corpus.store(manifest)
    with open_engine(corpus.scratch) as engine:
        engine.view_catalogue(corpus, manifest)
        for extraction in manifest.extractions.values():
            for shards in filter(None, (extraction.shards, extraction.marked)):
                engine.view_mentions("extracted", store, shards)
                query = "FROM extracted SEMI JOIN stored_records USING (text_hash)"
                live = engine.hashes_by_shard(query, shards)
                shards[:] = [
                    tidy
                    for layers in dict.fromkeys(shard.layers for shard in shards)
                    for tidy in compact(
                        store,
                        [shard for shard in shards if shard.layers == layers],
                        live,
                        must_rewrite=set(),
                        shard_chars=shard_chars,
                    )
                ]


def _size(texts: TextsByShard) -> int:
    return sum(map(len, texts.values()))


def _narrow(
    failure: Failure, attempt: Callable[[list[TextsByShard]], list[Failure]]
) -> list[Failure]:
    """Retry a failed job in ever smaller parts, so that one bad document holds back no others."""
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
    """Describe each failure, naming the shard and the source of the job's first document."""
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
    """Group the pending texts into jobs.

    Shards with only a few pending texts share a job, so that the job's output is not tiny.
    """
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
