"""Convert between the spans found in some texts and the columns of a shard of mentions."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerpipe.finders.layers import Found, Merged
from nerpipe.storage import schemas
from nerpipe.text.forms import concept_id, normal_form
from nerpipe.text.spans import CharSpans, nested_pairs, nesting_levels
from nerpipe.text.texts import Texts
from nerpipe.text.words import Indices

# For each layer, these are the fields that hold its labels and its scores.
_FIELDS = {
    "concepts": ("label", "score"),
    "names": ("name_type", "name_score"),
    "phrases": ("phrase_type", None),
}


def mention_columns(texts: Texts, merged: Merged) -> tuple[pa.Array, pa.Array]:
    """Return two columns, which hold each text's mentions and its pairs of nested concepts."""
    spans, sequence, strings = merged.spans, texts.sequence, texts.strings
    text, start, end = texts.places(spans)
    # A phrase, or another library's name, may start inside a token or run over a sentence's end.
    first = sequence.sentence_of(texts.token_ends.searchsorted(spans.start, "right"))
    last = sequence.sentence_of(texts.token_starts.searchsorted(spans.end) - 1)
    places = zip(text.tolist(), start.tolist(), end.tolist(), strict=True)
    surfaces = pa.array([strings[index][a:b] for index, a, b in places], pa.string())
    distinct = surfaces.dictionary_encode()
    facts = [_id_and_size(surface, texts.language) for surface in distinct.dictionary.to_pylist()]
    concepts, n_words = np.array(facts, np.int64).reshape(-1, 2).T[:, distinct.indices.to_numpy()]

    is_first_label = (np.diff(spans.start, prepend=-1) != 0) | (np.diff(spans.end, prepend=-1) != 0)
    outer, inner = nested_pairs(spans.start, spans.end)
    mentions = {
        "start_char": start,
        "end_char": end,
        "sentence_start": sequence.start_char[sequence.sentence_edges[first]],
        "sentence_end": sequence.end_char[sequence.sentence_edges[last + 1] - 1],
        "surface": surfaces,
        "concept_id": concepts,
        "label": pa.array(merged.labels).take(spans.label),
        "score": spans.score,
        "n_words": n_words.astype(np.int16),
        "level": nesting_levels(len(spans), outer, inner),
        "is_outermost": np.bincount(inner, minlength=len(spans)) == 0,
        "is_first_label": is_first_label,
        "is_concept": merged.is_concept,
        "name_type": merged.name_type,
        "name_score": merged.name_score,
        "phrase_type": merged.phrase_type,
    }
    counted = is_first_label[outer] & is_first_label[inner]
    nesting = {"outer_id": concepts[outer[counted]], "inner_id": concepts[inner[counted]]}
    return (
        _by_text(mentions, schemas.MENTION, text, len(strings)),
        _by_text(nesting, schemas.NESTING, text[outer[counted]], len(strings)),
    )


@lru_cache(maxsize=100_000)
def _id_and_size(surface: str, language: str) -> tuple[int, int]:
    form = normal_form(surface)
    return concept_id(language, form), form.count(" ") + 1


def stored_layer(mentions: pa.ChunkedArray, layer: str, text_starts: Indices) -> Found:
    """Read one layer's spans back from stored rows of mentions.

    `text_starts` says where each row's text starts among the texts being extracted, and the spans
    are shifted by that much.
    """
    lists = mentions.cast(pa.list_(schemas.MENTION)).combine_chunks()
    rows, offsets = lists.flatten(), text_starts[pc.list_parent_indices(lists).to_numpy()]
    label_field, score_field = _FIELDS[layer]
    if layer == "concepts":
        chosen = rows.field("is_concept").fill_null(True)
    else:
        chosen = pc.and_(rows.field(label_field).is_valid(), rows.field("is_first_label"))
    rows, offsets = rows.filter(chosen), offsets[chosen.to_numpy(zero_copy_only=False)]
    labels = rows.field(label_field).dictionary_encode()
    spans = CharSpans(
        offsets + rows.field("start_char").to_numpy(),
        offsets + rows.field("end_char").to_numpy(),
        labels.indices.to_numpy().astype(np.int64),
        rows.field(score_field).to_numpy() if score_field else np.ones(len(rows), np.float32),
    )
    return Found(spans, labels.dictionary.to_pylist())


def _by_text(
    columns: dict[str, Any], shape: pa.StructType, text: Indices, n_texts: int
) -> pa.Array:
    arrays = [pa.array(columns[field.name], field.type) for field in shape]
    offsets = text.searchsorted(np.arange(n_texts + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(arrays, fields=list(shape)))
