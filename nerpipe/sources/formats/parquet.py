"""Read Parquet files, a few rows at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from nerpipe.sources.compression import damaged
from nerpipe.sources.limits import Expansion
from nerpipe.sources.opening import open_seekable
from nerpipe.sources.records import Item, ReadOptions, SourceFile
from nerpipe.sources.streams import CHUNK_BYTES
from nerpipe.sources.tables.cells import flatten
from nerpipe.sources.tables.rows import Row, read_table

_BATCH_ROWS = 128


def read_parquet(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_seekable(file) as stream:
        expansion = Expansion(file.name, stored=stream.seek(0, io.SEEK_END))
        with _parquet_errors(file.name):
            table = pq.ParquetFile(stream, buffer_size=CHUNK_BYTES, pre_buffer=False)
        for group in range(table.num_row_groups):
            expansion.add_unpacked(table.metadata.row_group(group).total_byte_size)
        yield from read_table(file.name, partial(_rows, table, file.name), options)


def _rows(table: pq.ParquetFile, name: str) -> Iterator[Row]:
    number = 0
    with _parquet_errors(name):
        for group in range(table.num_row_groups):
            for batch in table.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
                for fields in _with_times_as_text(batch).to_pylist():
                    number += 1
                    yield Row(f"row {number}", flatten(fields))


def _with_times_as_text(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Cast dates and times to strings.

    Python's datetime can't hold nanoseconds, or every year that Arrow can.
    """
    for index, field in enumerate(batch.schema):
        if pa.types.is_temporal(field.type):
            batch = batch.set_column(index, field.name, batch.column(index).cast(pa.string()))
    return batch


@contextmanager
def _parquet_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        fault = f"the Parquet data is cut off or corrupt ({str(error).strip()})"
        raise damaged(name, fault) from error
