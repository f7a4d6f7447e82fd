"""Count the mentions of a few shards, and fingerprint their sentences. Runs on a worker or in the caller."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from nerpipe.database.engine import Engine, open_engine
from nerpipe.storage import schemas
from nerpipe.storage.compaction import read_rows
from nerpipe.storage.store import ShardStore
from nerpipe.text.forms import stable_hash

_COUNT, _ID = pa.int64(), pa.int64()
_FREQS = {"freq": _COUNT, "doc_freq": _COUNT, "standalone_freq": _COUNT}
COUNTS = {
    "counts": pa.schema({"concept_id": _ID, **_FREQS, "score_sum": _COUNT, "run_id": pa.int32()}),
    "type_counts": pa.schema({"concept_id": _ID, "label": pa.string(), **_FREQS}),
    "spellings": pa.schema(
        {"concept_id": _ID, "spelling": pa.string()}
        | dict.fromkeys(["freq", "standalone_freq", "mid_sentence_freq"], _COUNT)
    ),
    "nesting": pa.schema({"outer_id": _ID, "inner_id": _ID, "freq": _COUNT}),
}
"""Tables whose figures add up over texts."""
LISTS = {
    "sentences": pa.schema({"text_hash": _ID, "sentence_start": pa.int32(), "fingerprint": _ID}),
    "definitions": pa.schema(
        {"text_hash": _ID, "short_id": _ID, "long_id": _ID, "wording": pa.string()}
    ),
}
"""Tables with rows for each text."""
_PASSAGES = pa.schema(
    {"text_hash": _ID, "start_char": pa.int32(), "end_char": pa.int32(), "passage": pa.string()}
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
        tables = {name: engine.connection.table(name).to_arrow_table() for name in COUNTS}
        if job.are_leaving:
            return {name: _negated(table) for name, table in tables.items()}
        texts = _rows(job, "texts", "text_shard", schemas.TEXTS)
        by_hash = dict(zip(texts["text_hash"].to_pylist(), texts["text"].to_pylist(), strict=True))
        return tables | _read_passages(engine, by_hash)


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


def _read_passages(engine: Engine, texts: dict[int, str]) -> Tally:
    """Not in SQL: substr reads a text from its start each time, which is quadratic in a long one."""
    connection = engine.connection
    places = engine.run("tally/places").fetchall()
    passages = [(text, start, end, texts[text][start:end]) for text, start, end in places]
    engine.view_table("passages", _table(passages, _PASSAGES))
    engine.run("tally/passages")
    whole = connection.sql("SELECT DISTINCT text_hash, sentence_start, sentence_end FROM spans")
    sentences = [(text, a, stable_hash(texts[text][a:b])) for text, a, b in whole.fetchall()]
    openings = connection.table("galleries").fetchall()
    sentences += [(text, start, stable_hash(opening)) for text, start, opening in openings]
    return {
        "sentences": _table(sentences, LISTS["sentences"]),
        "definitions": connection.table("definitions").to_arrow_table(),
    }


def _table(rows: list[tuple], schema: pa.Schema) -> pa.Table:
    columns = list(map(list, zip(*rows, strict=True)))
    return pa.table(columns, schema=schema) if rows else schema.empty_table()
