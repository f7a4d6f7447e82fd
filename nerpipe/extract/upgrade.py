"""Bring an extraction of version 1 up to date.

Version 2 ends a sentence at a line that stands alone, and keeps the capitals of acronyms in the
normal form of a phrase such as "US GDP". Only the texts that these rules affect lose their stored
mentions, and so only they are extracted again.
"""

import numpy as np

from nerpipe.database.engine import Engine, open_engine
from nerpipe.storage.compaction import read_rows, write_shard
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Extraction, Manifest
from nerpipe.text.forms import normal_form
from nerpipe.text.sentences import has_standalone_lines


def upgrade_extraction(corpus: Corpus, manifest: Manifest, extraction: Extraction) -> None:
    store = corpus.store(manifest)
    with open_engine(corpus.scratch) as engine:
        engine.view_documents(corpus, manifest)
        engine.view_mentions("extracted", store, extraction.shards)
        stale = np.array(list(_stale_texts(engine)), np.int64)
        held = engine.hashes_by_shard("FROM extracted", extraction.shards)
    shards = []
    for shard in extraction.shards:
        sound = np.setdiff1d(held.get(shard.name, stale), stale)
        if len(sound) == shard.texts:
            shards.append(shard)
        elif len(sound):
            rows = read_rows(store, shard.name, sound)
            shards.append(write_shard(store, "mentions", rows, shard.layers))
    if shards != extraction.shards:
        extraction.shards, extraction.covers = shards, None
    extraction.extractor_version = 2
    corpus.save_manifest(manifest)


def _stale_texts(engine: Engine) -> set[int]:
    stale: set[int] = set()
    texts = engine.connection.execute("SELECT text_hash, text FROM texts")
    while rows := texts.fetchmany(256):
        stale.update(text_hash for text_hash, text in rows if has_standalone_lines(text))
    for surface, hashes in engine.connection.sql(
        "SELECT surface, list(text_hash) "
        "FROM (SELECT text_hash, unnest(mentions, recursive := true) FROM extracted) "
        "WHERE n_words > 1 AND surface = upper(surface) GROUP BY ALL"
    ).fetchall():
        if not normal_form(surface).islower():
            stale.update(hashes)
    return stale
