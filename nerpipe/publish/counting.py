"""Bring one model's counts up to date by counting only the texts that have changed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nerpipe.cluster import Job, Workers
from nerpipe.database.engine import Engine
from nerpipe.errors import NerpipeError
from nerpipe.publish.tally import TextsToTally, tally
from nerpipe.publish.tally_tables import COUNTS, LISTS
from nerpipe.storage.manifest import new_name
from nerpipe.storage.store import ShardStore

COUNTED = pa.schema({"text_hash": pa.int64(), "shard": pa.string()})
TABLES = (*COUNTS, *LISTS, "counted")
_CHARS_A_JOB, _MOST_SHARDS_A_JOB = 8_000_000, 32

LastFiles = Callable[[str], list[Path]]
"""Given a table's name, this returns a list that holds its file in the last statistics.

The list is empty if there is nothing to build on.
"""


def update_counts(
    engine: Engine,
    *,
    store: ShardStore,
    last_store: ShardStore,
    last: LastFiles,
    workers: Workers,
) -> None:
    """Make the tables that `TABLES` names. The engine must have `extracted`, `texts` and `kept`."""
    connection = engine.connection
    engine.view_files("last_counted", last("counted"), COUNTED)
    engine.run("statistics/changes")
    n_leaving, n_counted = (engine.count(table) for table in ("leaving", "counted"))
    # When this many texts are leaving, counting the rest from nothing is less work than
    # subtracting.
    if n_leaving > n_counted / 2:
        last = _no_files
        engine.view_files("last_counted", [], COUNTED)
        engine.run("statistics/changes")

    leaving = connection.sql("SELECT *, 0 AS n_chars FROM leaving ORDER BY shard").to_arrow_table()
    arriving = connection.sql("FROM arriving ORDER BY shard").to_arrow_table()
    parts = [TextsToTally(last_store, some, True) for some in _in_jobs(leaving)]
    parts += [TextsToTally(store, some, False) for some in _in_jobs(arriving)]
    threads = 1 if workers.is_running else None
    folder = engine.scratch / new_name()
    for tables in results_of(workers, (partial(tally, part, threads) for part in parts), store):
        for name, table in tables.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(table, folder / name / f"{new_name()}.parquet", compression="none")
    for name, schema in (COUNTS | LISTS).items():
        engine.view_files(f"last_{name}", last(name), schema)
        engine.view_files(f"tallied_{name}", (folder / name).glob("*.parquet"), schema)
    engine.run("statistics/counts")


def _no_files(table: str) -> list[Path]:
    return []


def results_of(workers: Workers, calls: Iterable[Callable], store: ShardStore) -> Iterator[Any]:
    """Yield the results of the calls, using the cluster only if extraction left one running.

    Starting a cluster for this work would cost more time than it saves.
    """
    if not workers.is_running:
        yield from (call() for call in calls)
        return
    for _, outcome in workers.run((Job("Counting", call) for call in calls), store=store, few=0):
        if isinstance(outcome, Exception):
            raise NerpipeError(
                f"Counting failed: {outcome} Run `nerpipe publish` to count on this machine."
            )
        yield outcome


def _in_jobs(texts: pa.Table) -> Iterator[pa.Table]:
    """Split texts that are sorted by shard into jobs, keeping each shard's texts in one job."""
    if not len(texts):
        return
    shard = texts["shard"].combine_chunks().dictionary_encode().indices.to_numpy()
    ends = np.append(np.flatnonzero(np.diff(shard)) + 1, len(texts))
    chars_so_far = np.append(0, texts["n_chars"].to_numpy().cumsum())
    start = n_shards = 0
    for end in ends.tolist():
        n_shards += 1
        is_full = chars_so_far[end] - chars_so_far[start] >= _CHARS_A_JOB
        if is_full or n_shards == _MOST_SHARDS_A_JOB or end == len(texts):
            yield texts.take(np.arange(start, end))
            start, n_shards = end, 0
