"""When one layer changes, the others are copied from the stored mentions and not found again."""

import numpy as np

from nerpipe.database.engine import Engine
from nerpipe.extract.shard import TextsByShard
from nerpipe.storage.compaction import read_rows, write_shard
from nerpipe.storage.manifest import Extraction, Layers, Manifest, Shard
from nerpipe.storage.store import ShardStore
from nerpipe.text.words import Indices

KEPT = "SEMI JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash)"
"""A join that keeps only the rows whose text belongs to a current document."""


class StoredLayers:
    """Knows which shards of mentions already hold each wanted layer, and for which texts.

    The engine must have the views of `Engine.view_catalogue`.
    """

    def __init__(
        self,
        engine: Engine,
        store: ShardStore,
        manifest: Manifest,
        extraction: Extraction,
        *,
        with_concepts: list[Shard],
    ) -> None:
        shards = [
            shard
            for other in manifest.extractions.values()
            if other.splits_as(extraction)
            for shard in other.published_shards()
        ]
        by_layer = {"concepts": with_concepts}
        for layer in Layers.__struct_fields__:
            if model := getattr(extraction.layers, layer):
                by_layer[layer] = [s for s in shards if getattr(s.layers, layer, None) == model]
        self._places: dict[str, tuple[Indices, np.ndarray]] = {}
        for layer, holders in by_layer.items():
            engine.view_mentions("stored", store, holders)
            if found := engine.hashes_by_shard(f"FROM stored {KEPT}", holders):
                hashes, first = np.unique(np.concatenate([*found.values()]), return_index=True)
                names = np.repeat(np.array([*found], object), [*map(len, found.values())])
                self._places[layer] = hashes, names[first]

    def of(self, texts: TextsByShard) -> dict[str, TextsByShard]:
        wanted, by_layer = np.concatenate([*texts.values()]), {}
        for layer, (hashes, names) in self._places.items():
            rows = hashes.searchsorted(wanted) % len(hashes)
            rows = rows[hashes[rows] == wanted]
            by_layer[layer] = {name: hashes[rows[names[rows] == name]] for name in set(names[rows])}
        return by_layer


class Outdated:
    """The shards of an extraction whose layers differ from the wanted ones.

    Each shard stays until its texts have been extracted again, so that no concepts are lost if the
    run fails or is killed.
    """

    def __init__(self, engine: Engine, store: ShardStore, extraction: Extraction) -> None:
        self.store, self.extraction = store, extraction
        wanted = extraction.layers_of_shards()
        self.shards = [s for s in extraction.shards if (s.layers or Layers()) != wanted]
        engine.view_mentions("stored", store, self.shards)
        self._waiting = engine.hashes_by_shard(f"FROM stored {KEPT}", self.shards)
        self._what_is_left = {shard.name: shard for shard in self.shards}

    def drop(self, done: TextsByShard) -> None:
        for name, hashes in done.items():
            shard = self._what_is_left.pop(name)
            self.extraction.shards.remove(shard)
            self._waiting[name] = np.setdiff1d(self._waiting[name], hashes)
            if len(self._waiting[name]):
                rest = read_rows(self.store, name, self._waiting[name])
                self._what_is_left[name] = write_shard(self.store, "mentions", rest, shard.layers)
                self.extraction.shards.append(self._what_is_left[name])
