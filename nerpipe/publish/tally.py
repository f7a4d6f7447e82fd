"""Count the mentions of a few shards, and read their sentences and names.

It runs on a worker or in the caller.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerpipe.database.engine import Engine, open_engine
from nerpipe.entities.documents import Written, document_names
from nerpipe.repeats.fingerprints import Sentences, passage_prints, sentence_prints
from nerpipe.repeats.words import Words
from nerpipe.storage import schemas
from nerpipe.storage.compaction import read_rows
from nerpipe.storage.store import ShardStore
from nerpipe.text.forms import stable_hash
from nerpipe.text.texts import grouped_by_size

_COUNT, _ID, _OFFSET = pa.int64(), pa.int64(), pa.int32()
_SENTENCE = {"text_hash": _ID, "sentence_start": _OFFSET}
_CANDIDATE = pa.struct(
    {"key": _ID, "weight": pa.float32(), "is_introduced": pa.bool_(), "is_defined": pa.bool_()}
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
"""Tables whose figures add up over texts."""
LISTS = {
    "sentences": pa.schema(_SENTENCE | {"sentence_end": _OFFSET, "fingerprint": _ID}),
    "passages": pa.schema(
        _SENTENCE | {"start_char": _OFFSET, "end_char": _OFFSET, "fingerprint": _ID}
    ),
    "names": pa.schema(
        {"text_hash": _ID, "concept_id": _ID, "type": pa.string(), "spelling": pa.string()}
        | {"uses": pa.int32(), "outer_uses": pa.int32(), "key": _ID, "is_plainly_short": pa.bool_()}
        | {"plain_key": _ID, "middle": pa.string(), "candidates": pa.list_(_CANDIDATE)}
    ),
    "definitions": pa.schema(
        {"text_hash": _ID, "short_id": _ID, "long_id": _ID, "wording": pa.string()}
    ),
}
"""Tables with rows for each text."""
_EXCERPTS = pa.schema(
    {"text_hash": _ID, "start_char": _OFFSET, "end_char": _OFFSET, "passage": pa.string()}
)
Tally = dict[str, pa.Table]


@dataclass(frozen=True)
class TextsToTally:
    store: ShardStore
    texts: pa.Table
    """Each one's text_hash and shard of mentions. One that arrives has its text_shard and run_id too."""
    are_leaving: bool


def tally(job: TextsToTally, threads: int | None) -> Tally:
    """The counts of texts that are leaving are negative."""
    with tempfile.TemporaryDirectory() as scratch, open_engine(Path(scratch), threads) as engine:
        extracted = _rows(job, "mentions", "shard", schemas.MENTIONS)
        runs = pa.nulls(len(extracted), pa.int32())
        if not job.are_leaving:
            runs = job.texts["run_id"].take(
                pc.index_in(extracted["text_hash"], job.texts["text_hash"])
            )
        engine.view_table("extracted", extracted.append_column("run_id", runs))
        engine.run("tally/counts")
        written = engine.run("tally/names").fetchall()
        tables = {name: engine.connection.table(name).to_arrow_table() for name in COUNTS}
        if job.are_leaving:
            return {name: _negated(table) for name, table in tables.items()}
        texts = _rows(job, "texts", "text_shard", schemas.TEXTS)
        by_hash = dict(zip(texts["text_hash"].to_pylist(), texts["text"].to_pylist(), strict=True))
        return tables | _read_places(engine, by_hash) | {"names": _read_names(written, by_hash)}


def _rows(job: TextsToTally, kind: str, column: str, schema: pa.Schema) -> pa.Table:
    files, hashes = job.texts[column].to_numpy(), job.texts["text_hash"].to_numpy()
    return pa.concat_tables(
        read_rows(job.store, f"{kind}/{file}", hashes[files == file]).cast(schema)
        for file in set(files)
    )


def _negated(counts: pa.Table) -> pa.Table:
    for index, name in enumerate(counts.column_names):
        if name.endswith(("freq", "_sum")):
            counts = counts.set_column(index, name, pc.negate(counts[name]))
    return counts


def _read_places(engine: Engine, texts: dict[int, str]) -> Tally:
    """Not in SQL: substr reads a text from its start each time, which is quadratic in a long one."""
    connection = engine.connection
    places = engine.run("tally/places").fetchall()
    excerpts = [(text, start, end, texts[text][start:end]) for text, start, end in places]
    engine.view_table("excerpts", _table(excerpts, _EXCERPTS))
    engine.run("tally/excerpts")
    openings = connection.table("galleries").fetchall()
    galleries = [(*place, stable_hash(opening)) for *place, opening in openings]
    sentences, passages = zip(*_fingerprints(engine, texts), strict=True)
    return {
        "sentences": pa.concat_tables([*sentences, _table(galleries, LISTS["sentences"])]),
        "passages": pa.concat_tables(passages),
        "definitions": connection.table("definitions").to_arrow_table(),
    }


def _fingerprints(engine: Engine, texts: dict[int, str]) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Of the sentences that have mentions, and of the passages in them. A few texts at a time."""
    query = (
        "SELECT text_hash, sentence_start, min(sentence_end) FROM spans GROUP BY ALL ORDER BY ALL"
    )
    columns = engine.connection.sql(query).to_arrow_table().columns
    all_hashes, all_starts, all_ends = (column.to_numpy() for column in columns)
    for group in grouped_by_size(sorted(texts), lambda text_hash: len(texts[text_hash])):
        rows = slice(all_hashes.searchsorted(group[0]), all_hashes.searchsorted(group[-1], "right"))
        text_hash, start = all_hashes[rows], all_starts[rows]
        words = Words([texts[one] for one in group])
        sentences = Sentences(np.searchsorted(group, text_hash), start, all_ends[rows])
        whole, parts = sentence_prints(words, sentences), passage_prints(words, sentences)
        in_sentence = [text_hash[parts.sentence], start[parts.sentence]]
        yield (
            pa.table([text_hash[whole.sentence], *whole[1:]], schema=LISTS["sentences"]),
            pa.table([*in_sentence, *parts[1:]], schema=LISTS["passages"]),
        )


def _read_names(written: list[tuple], texts: dict[int, str]) -> pa.Table:
    rows = [
        (
            *(text, one.concept_id, one.type, name.spelling, one.uses, one.outer_uses),
            *(name.key, name.is_plainly_short, name.plain_key, name.middle, candidates),
        )
        for text, own in groupby(written, itemgetter(0))
        for one, name, candidates in document_names(texts[text], [Written(*r[1:]) for r in own])
    ]
    return _table(rows, LISTS["names"])


def _table(rows: list[tuple], schema: pa.Schema) -> pa.Table:
    columns = list(map(list, zip(*rows, strict=True)))
    return pa.table(columns, schema=schema) if rows else schema.empty_table()
