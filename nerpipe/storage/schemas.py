"""The Parquet schemas of a workspace."""

import pyarrow as pa

TEXTS = pa.schema([("text_hash", pa.int64()), ("n_chars", pa.int64()), ("text", pa.large_string())])

MENTION = pa.struct(
    [
        ("start_char", pa.int32()),
        ("end_char", pa.int32()),
        ("sentence_start", pa.int32()),
        ("sentence_end", pa.int32()),
        ("surface", pa.string()),
        ("concept_id", pa.int64()),
        ("label", pa.string()),
        ("score", pa.float32()),
        ("n_words", pa.int16()),
        ("level", pa.int16()),
        ("is_outermost", pa.bool_()),
        # A span with two labels gives two mentions. Only the first is counted, so the span counts
        # once.
        ("is_first_label", pa.bool_()),
        # These fields say which layers found the span. Format 1 lacks them, so they read as null.
        ("is_concept", pa.bool_()),
        ("name_type", pa.string()),
        ("name_score", pa.float32()),
        ("phrase_type", pa.string()),  # A phrase with no type has an empty string here.
    ]
)
NESTING = pa.struct([("outer_id", pa.int64()), ("inner_id", pa.int64())])
# Rows are keyed on the text, not the document, so a repeated text is never extracted twice.
MENTIONS = pa.schema(
    [
        ("text_hash", pa.int64()),
        ("n_chars", pa.int64()),
        ("mentions", pa.list_(MENTION)),
        ("nesting", pa.list_(NESTING)),
    ]
)

_DOCUMENT = [
    ("text_hash", pa.int64()),
    ("n_words", pa.int32()),
    ("id", pa.string()),
    ("title", pa.string()),
    ("url", pa.string()),
    ("published", pa.date32()),
    ("revised", pa.timestamp("us")),
    ("meta", pa.string()),
]
# Entries hold everything that a reader yielded, before it is merged into the catalogue.
ENTRIES = pa.schema(
    [
        ("reading", pa.string()),
        ("ordinal", pa.int64()),
        ("kind", pa.string()),
        ("member", pa.string()),
        ("position", pa.string()),
        ("page", pa.string()),
        *_DOCUMENT,
        ("reason", pa.string()),
        ("target", pa.string()),
        ("title_key", pa.int64()),
    ]
)

_TITLE = [("title", pa.string()), ("target", pa.string()), ("title_key", pa.int64())]
TITLES = pa.schema(_TITLE)
CATALOGUE = {
    "records": pa.schema(
        [
            ("source", pa.string()),
            ("content", pa.string()),
            ("member", pa.string()),
            ("position", pa.string()),
            ("ordinal", pa.int64()),
            ("key", pa.string()),
            *_DOCUMENT,
            ("doc_id", pa.int64()),
            ("status", pa.string()),
        ]
    ),
    "rejects": pa.schema(
        [("source", pa.string()), ("position", pa.string()), ("reason", pa.string())]
    ),
    "titles": pa.schema([("source", pa.string()), *_TITLE]),
}
