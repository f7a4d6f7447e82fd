"""A terms model's second pass, which ranks candidates and marks every use of the accepted ones.

The candidates that the network proposed are stored, so a refresh runs the network only on new
texts. The ranking depends on the whole corpus, so it is done again each time.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import Engine, open_engine
from nerpipe.errors import NerpipeError
from nerpipe.extract.finders import Finders
from nerpipe.extract.reuse import KEPT, StoredLayers
from nerpipe.extract.shard import extract_shard
from nerpipe.models.folder import ModelFolder
from nerpipe.models.loading import TitleReader, load_model
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Manifest, Shard
from nerpipe.term_ranking.candidates import Proposals
from nerpipe.text.sequence import split_texts
from nerpipe.text.spans import TokenSpans

log = logging.getLogger(__name__)
_TEXTS_AT_ONCE = 256
_FEW_SHARDS = 8


def mark_terms(
    corpus: Corpus,
    manifest: Manifest,
    config: CorpusConfig,
    *,
    folder: ModelFolder,
    finders: Finders,
    titles: TitleReader,
    workers: Workers,
) -> list[Shard]:
    # With remote workers, this machine need not have a GPU.
    device = "cpu" if workers.are_remote else config.device
    store, model = corpus.store(manifest), load_model(folder, device, titles=titles)
    extraction = manifest.extractions[folder.id]
    with open_engine(corpus.scratch) as engine:
        engine.view_documents(corpus, manifest)
        engine.view_mentions("extracted", store, extraction.shards)
        accepted = model.accept(partial(_stored_proposals, engine, config.language))
        live = engine.hashes_by_shard(
            f"FROM texts {KEPT} SEMI JOIN extracted USING (text_hash)", manifest.texts
        )
        stored = StoredLayers(engine, store, manifest, extraction, with_concepts=[])
    log.info("Accepted %s terms.", f"{len(accepted.keys):,}")
    finders = replace(finders, by_layer=finders.by_layer | {"concepts": accepted})
    finders = finders.ready_for(store, are_remote=workers.are_remote)
    jobs = (
        Job(
            f"Shard {store.url(name)}",
            partial(extract_shard, {name: hashes}, store, finders, stored.of({name: hashes})),
            name,
        )
        for name, hashes in live.items()
    )
    shards = []
    for job, outcome in workers.run(jobs, store=store, few=_FEW_SHARDS):
        if isinstance(outcome, Exception):
            cause = str(outcome).removesuffix(".")
            raise NerpipeError(f"{job.name}: {cause}. Run again; the candidates are kept.")
        shards.append(outcome.shard)
    return shards


def _stored_proposals(engine: Engine, language: str) -> Iterator[Proposals]:
    result = engine.run("proposals")
    while rows := result.fetchmany(_TEXTS_AT_ONCE):
        texts, *columns = zip(*rows, strict=True)
        sequence, numbers = split_texts(texts, language), np.arange(len(texts))
        start, end, score = (pa.array(column, pa.list_(pa.float64())) for column in columns)
        of_span = start.value_parent_indices().to_numpy().astype(np.int64) << 32
        of_token = np.repeat(numbers, np.diff(sequence.text_edges)) << 32
        first, last = (
            (of_token | edges).searchsorted(of_span | chars.values.to_numpy().astype(np.int64))
            for edges, chars in ((sequence.start_char, start), (sequence.end_char, end))
        )
        scores = score.values.to_numpy().astype(np.float32)
        yield Proposals(
            sequence, TokenSpans(first, last + 1, np.zeros_like(first), scores), numbers
        )
