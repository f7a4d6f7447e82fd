"""The schemas of a tally, which is the set of tables that counting some texts produces."""

import pyarrow as pa

Tally = dict[str, pa.Table]
_COUNT, _ID, _OFFSET = pa.int64(), pa.int64(), pa.int32()
_SENTENCE = {"text_hash": _ID, "sentence_start": _OFFSET}
_CANDIDATE = pa.struct(
    {"key": _ID, "company_key": _ID, "weight": pa.float32()}
    | {"is_introduced": pa.bool_(), "is_defined": pa.bool_()}
)
_FREQS = {"freq": _COUNT, "doc_freq": _COUNT, "standalone_freq": _COUNT}
COUNTS = {
    "counts": pa.schema({"concept_id": _ID, **_FREQS, "score_sum": _COUNT, "run_id": pa.int32()}),
    "type_counts": pa.schema({"concept_id": _ID, "label": pa.string(), **_FREQS}),
    "spellings": pa.schema(
        {"concept_id": _ID, "spelling": pa.string()}
        | dict.fromkeys(["freq", "standalone_freq", "mid_sentence_freq"], _COUNT)
    ),
    "nesting": pa.schema({"outer_id": _ID, "inner_id": _ID, "freq": _COUNT}),
    "name_roles": pa.schema(
        {"concept_id": _ID} | dict.fromkeys(["name_freq", "fragment_freq", "title_freq"], _COUNT)
    ),
}
"""The figures in these tables can be added up over texts."""
LISTS = {
    "sentences": pa.schema(_SENTENCE | {"sentence_end": _OFFSET, "fingerprint": _ID}),
    "passages": pa.schema(
        _SENTENCE | {"start_char": _OFFSET, "end_char": _OFFSET, "fingerprint": _ID}
    ),
    "names": pa.schema(
        {"text_hash": _ID, "concept_id": _ID, "type": pa.string(), "spelling": pa.string()}
        | {"uses": pa.int32(), "outer_uses": pa.int32(), "key": _ID, "is_plainly_short": pa.bool_()}
        | {"plain_key": _ID, "middle": pa.string(), "company_key": _ID}
        | {"candidates": pa.list_(_CANDIDATE)}
    ),
    "definitions": pa.schema(
        {"text_hash": _ID, "short_id": _ID, "long_id": _ID, "wording": pa.string()}
    ),
}
"""These tables have separate rows for each text."""
