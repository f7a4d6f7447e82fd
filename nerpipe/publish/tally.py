"""Count the mentions of a few shards, and read their sentences and names.

The tables that result are called a tally. The work runs on a worker or in the calling process.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from nerpipe.database.engine import open_engine
from nerpipe.publish.tally_tables import COUNTS, Tally
from nerpipe.publish.tally_texts import read_names, read_places
from nerpipe.storage import schemas
from nerpipe.storage.compaction import read_rows
from nerpipe.storage.store import ShardStore


@dataclass(frozen=True)
class TextsToTally:
    store: ShardStore
    texts: pa.Table
    """A row for each text, with its `text_hash` and its `shard` of mentions.

    A text that is being added to the counts also has its `text_shard` and `run_id`.
    """
    are_leaving: bool


def tally(job: TextsToTally, threads: int | None) -> Tally:
    """Count the job's texts. If they are leaving the statistics, their counts are negative."""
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
        return tables | read_places(engine, by_hash) | {"names": read_names(written, by_hash)}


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
