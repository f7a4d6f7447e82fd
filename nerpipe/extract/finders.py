"""The finders of a corpus's layers, in a form that a worker can be sent and can load once."""

import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from nerpipe.finders.kinds import load_finder
from nerpipe.models.folder import ModelFolder
from nerpipe.storage.manifest import Layers
from nerpipe.storage.store import MODELS, ShardStore
from nerpipe.term_ranking.occurrences import Accepted
from nerpipe.text.texts import Finder

_loading = Lock()


@dataclass(frozen=True)
class ModelSource:
    """Tells a worker where to get a model: from its folder, or from a copy among the shards."""

    folder: ModelFolder
    device: str
    store: ShardStore | None = None
    in_haste: bool = False

    def __hash__(self) -> int:
        return hash(self.folder.id)

    @property
    def needs_torch(self) -> bool:
        is_compiled = self.folder.can_be_compiled and self.device == "cpu"
        return self.folder.kind != "phrases" and not is_compiled

    def stored_names(self) -> dict[str, str]:
        files = self.folder.description["files"]
        return {file: f"{MODELS}/{self.folder.id}/{file}" for file in files}

    def copied_to(self, store: ShardStore) -> "ModelSource":
        for file, name in self.stored_names().items():
            if not store.exists(name):
                store.put(name, (self.folder.path / file).read_bytes())
        return replace(self, store=store)

    def load(self) -> Finder:
        """Return the model's finder. Each process loads a model only once."""
        with _loading:
            return _load(self)


@dataclass(frozen=True, kw_only=True)
class Finders:
    by_layer: dict[str, ModelSource | Accepted]
    """The keys are `concepts`, and also `names` and `phrases` if the corpus has those layers."""
    layers: Layers
    language: str
    label: str
    """The label for a span that the concepts layer didn't find."""

    @property
    def are_quick(self) -> bool:
        sources = self.by_layer.values()
        return not any(isinstance(one, ModelSource) and one.needs_torch for one in sources)

    def load(self, layer: str) -> Finder:
        source = self.by_layer[layer]
        return source if isinstance(source, Accepted) else source.load()

    def ready_for(self, store: ShardStore, *, are_remote: bool) -> "Finders":
        """Check the models' files, and copy them to where remote workers can get them."""
        by_layer = dict(self.by_layer)
        for layer, source in by_layer.items():
            if isinstance(source, ModelSource):
                source.folder.check_files()
                by_layer[layer] = source.copied_to(store) if are_remote else source
        return replace(self, by_layer=by_layer)


@lru_cache(maxsize=3)  # The cache has room for one model for each layer.
def _load(source: ModelSource) -> Finder:
    device = source.device
    if source.needs_torch:
        import torch

        from nerpipe.models.devices import claim_gpu, gpu_count

        torch.set_num_threads(1)  # With one thread, the scores don't depend on where a shard runs.
        if (n_gpus := gpu_count(device)) > 1:
            device = f"cuda:{claim_gpu(n_gpus)}"
    if source.store is None:
        return load_finder(source.folder, device, in_haste=source.in_haste)
    with tempfile.TemporaryDirectory() as copy:
        for file, name in source.stored_names().items():
            Path(copy, file).parent.mkdir(parents=True, exist_ok=True)
            Path(copy, file).write_bytes(source.store.get(name))
        return load_finder(
            replace(source.folder, path=Path(copy)), device, in_haste=source.in_haste
        )
