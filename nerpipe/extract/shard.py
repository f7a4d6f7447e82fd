"""Find the mentions of one shard's texts. Runs on a worker or in the caller."""

import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from nerpipe.cluster import worker_number
from nerpipe.models.folder import DESCRIPTION, ModelFolder
from nerpipe.storage import schemas
from nerpipe.storage.compaction import read_rows, write_shard
from nerpipe.storage.manifest import Shard
from nerpipe.storage.store import MODELS, ShardStore
from nerpipe.term_ranking.occurrences import Accepted
from nerpipe.text.forms import concept_id, normal_form
from nerpipe.text.spans import nested_pairs, nesting_levels
from nerpipe.text.texts import Finder, Texts
from nerpipe.text.words import Indices

if TYPE_CHECKING:
    from nerpipe.models.model import Model

_loading = Lock()


@dataclass(frozen=True)
class ModelSource:
    """Tells a worker where to get the model: from its folder, or from a copy among the shards."""

    folder: ModelFolder
    device: str
    store: ShardStore | None = None

    def __hash__(self) -> int:
        return hash(self.folder.id)

    def stored_names(self) -> dict[str, str]:
        files = [*self.folder.description["files"], DESCRIPTION]
        return {file: f"{MODELS}/{self.folder.id}/{file}" for file in files}

    def copied_to(self, store: ShardStore) -> "ModelSource":
        for file, name in self.stored_names().items():
            if not store.exists(name):
                store.put(name, (self.folder.path / file).read_bytes())
        return replace(self, store=store)


@dataclass(frozen=True)
class Extracted:
    shard: Shard
    words: int
    mentions: int


def extract_shard(
    wanted: dict[str, Indices], store: ShardStore, source: ModelSource, language: str
) -> Extracted:
    """`wanted` has the hashes of the texts to extract, by the shard that holds them."""
    with _loading:
        model = _load(source)
    return _store_mentions(wanted, store, model, language)


def mark_shard(
    wanted: dict[str, Indices], store: ShardStore, accepted: Accepted, language: str
) -> Extracted:
    return _store_mentions(wanted, store, accepted, language)


def _store_mentions(
    wanted: dict[str, Indices], store: ShardStore, finder: Finder, language: str
) -> Extracted:
    table = pa.concat_tables(read_rows(store, name, hashes) for name, hashes in wanted.items())
    texts = table["text"].to_pylist()
    mentions, nesting = mention_columns(texts, finder, language)
    columns = [table["text_hash"], table["n_chars"], mentions, nesting]
    shard = write_shard(store, "mentions", pa.table(columns, schema=schemas.MENTIONS))
    return Extracted(shard, sum(len(text.split()) for text in texts), len(mentions.values))


def mention_columns(texts: list[str], finder: Finder, language: str) -> tuple[pa.Array, pa.Array]:
    """For each text, its mentions and its pairs of nested concepts."""
    batch = Texts(texts, language)
    spans, sequence, labels = finder.find(batch), batch.sequence, finder.labels
    text, start, end = batch.places(spans)
    sentence = sequence.sentence_of(batch.token_starts.searchsorted(spans.start))
    places = zip(text.tolist(), start.tolist(), end.tolist(), strict=True)
    surfaces = pa.array([texts[index][a:b] for index, a, b in places], pa.string())
    distinct = surfaces.dictionary_encode()
    forms = [normal_form(surface) for surface in distinct.dictionary.to_pylist()]
    which = distinct.indices.to_numpy()
    concepts = np.array([concept_id(language, form) for form in forms], np.int64)[which]

    is_first_label = (np.diff(spans.start, prepend=-1) != 0) | (np.diff(spans.end, prepend=-1) != 0)
    outer, inner = nested_pairs(spans.start, spans.end)
    mentions = {
        "start_char": start,
        "end_char": end,
        "sentence_start": sequence.start_char[sequence.sentence_edges[sentence]],
        "sentence_end": sequence.end_char[sequence.sentence_edges[sentence + 1] - 1],
        "surface": surfaces,
        "concept_id": concepts,
        "label": pa.array(labels).take(spans.label),
        "score": spans.score,
        "n_words": np.array([form.count(" ") + 1 for form in forms], np.int16)[which],
        "level": nesting_levels(len(spans), outer, inner),
        "is_outermost": np.bincount(inner, minlength=len(spans)) == 0,
        "is_first_label": is_first_label,
    }
    counted = is_first_label[outer] & is_first_label[inner]
    nesting = {"outer_id": concepts[outer[counted]], "inner_id": concepts[inner[counted]]}
    return (
        _by_text(mentions, schemas.MENTION, text, len(texts)),
        _by_text(nesting, schemas.NESTING, text[outer[counted]], len(texts)),
    )


def _by_text(
    columns: dict[str, Any], shape: pa.StructType, text: Indices, n_texts: int
) -> pa.Array:
    arrays = [pa.array(columns[field.name], field.type) for field in shape]
    offsets = text.searchsorted(np.arange(n_texts + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(arrays, fields=list(shape)))


@lru_cache(maxsize=1)
def _load(source: ModelSource) -> "Model":
    import torch

    from nerpipe.models.devices import gpu_count
    from nerpipe.models.saving import load_model

    torch.set_num_threads(1)  # Scores then don't depend on where a shard runs.
    n_gpus = gpu_count(source.device)
    device = f"cuda:{worker_number() % n_gpus}" if n_gpus > 1 else source.device
    if source.store is None:
        return load_model(source.folder, device)
    with tempfile.TemporaryDirectory() as copy:
        for file, name in source.stored_names().items():
            Path(copy, file).parent.mkdir(parents=True, exist_ok=True)
            Path(copy, file).write_bytes(source.store.get(name))
        return load_model(replace(source.folder, path=Path(copy)), device)
