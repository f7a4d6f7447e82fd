"""The extract stage: run the model over the documents' texts that it hasn't seen."""

from collections.abc import Iterator
from functools import partial

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import Engine, open_engine
from nerpipe.models.folder import ModelFolder
from nerpipe.pipeline.extract_shard import ModelSource, extract_shard
from nerpipe.progress import progress_bar
from nerpipe.storage import schemas
from nerpipe.storage.compaction import compact
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Checkpoints, Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Extraction, Manifest
from nerpipe.text.words import Indices

# Extracting this many shards takes about as long as starting a cluster.
_FEW_SHARDS = 2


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
        _view_shards(engine, corpus, manifest, extraction)
        pending = engine.hashes_by_shard(
            "FROM texts SEMI JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash) "
            "ANTI JOIN extracted USING (text_hash)",
            manifest.texts,
        )
    source = ModelSource(model, config.device)
    if pending:
        model.check_files()
        source = source.copied_to(store) if workers.are_remote else source
    jobs = (
        Job(
            f"Shard {', '.join(map(store.url, wanted))}",
            partial(extract_shard, wanted, store, source, config.language),
        )
        for wanted in _even_shares(pending, manifest, config.shard_chars)
    )
    checkpoints, complete = Checkpoints(corpus, manifest), True
    with progress_bar("Extracting", unit="documents", total=sum(map(len, pending.values()))) as bar:
        for job, outcome in workers.run(jobs, store=store, few=_FEW_SHARDS):
            if isinstance(outcome, Exception):
                record.errors.append(f"{job.name}: {outcome}")
                complete = False
                continue
            extraction.shards.append(outcome.shard)
            record.documents_extracted += outcome.shard.texts
            record.words_extracted += outcome.words
            record.mentions_found += outcome.mentions
            checkpoints.save_if_due()
            bar.update(outcome.shard.texts)
    corpus.save_manifest(manifest)
    tidy_mentions(corpus, manifest, config.shard_chars)
    extraction.covers = manifest.catalogue if complete else None
    if complete or record.documents_extracted or manifest.model is None:
        manifest.model = model.id  # A model that failed everywhere doesn't displace one that works.
    corpus.save_manifest(manifest)


def tidy_mentions(corpus: Corpus, manifest: Manifest, shard_chars: int) -> None:
    with open_engine(corpus.scratch) as engine:
        for extraction in manifest.extractions.values():
            _view_shards(engine, corpus, manifest, extraction)
            live = "FROM extracted SEMI JOIN stored_records USING (text_hash)"
            extraction.shards = compact(
                corpus.store(manifest),
                extraction.shards,
                engine.hashes_by_shard(live, extraction.shards),
                must_rewrite=set(),
                shard_chars=shard_chars,
            )


def _view_shards(engine: Engine, corpus: Corpus, manifest: Manifest, done: Extraction) -> None:
    store = corpus.store(manifest)
    engine.view_catalogue(corpus, manifest)
    engine.view_shards("texts", store, (shard.name for shard in manifest.texts), schemas.TEXTS)
    engine.view_shards("extracted", store, (shard.name for shard in done.shards), schemas.MENTIONS)


def _even_shares(
    pending: dict[str, Indices], manifest: Manifest, shard_chars: int
) -> Iterator[dict[str, Indices]]:
    """Shards with only a few pending texts share a job, so that its output is not tiny."""
    share: dict[str, Indices] = {}
    chars = 0.0
    for shard in manifest.texts:
        if shard.name in pending:
            share[shard.name] = pending[shard.name]
            chars += shard.chars * len(pending[shard.name]) / shard.texts
            if chars >= shard_chars / 2:
                yield share
                share, chars = {}, 0
    if share:
        yield share
