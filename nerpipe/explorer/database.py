"""Give each request the database that is published at that moment.

A publish puts a new file in the old one's place, so a reader never blocks it. A request goes on
reading the file that it started with.
"""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import duckdb
import pyarrow as pa

from nerpipe.database.query import reading
from nerpipe.errors import NerpipeError
from nerpipe.pages.asking import ask, explained
from nerpipe.pages.questions import Row, literal
from nerpipe.storage.workspace import Workspace

_REMEMBERED_ANSWERS = 256
_IDLE_SECONDS = 300


class Edition:
    """One published version of the database file. It closes when nothing refers to it any more."""

    def __init__(self, workspace: Workspace, version: str) -> None:
        self.version = version
        self._scratch = tempfile.TemporaryDirectory(prefix="nerpipe-explore-")
        # The file is attached to a new in-memory database, because duckdb.connect(file) would
        # return the old file for as long as any request is still reading it.
        connection = self._connection = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": self._scratch.name}
        )
        connection.execute(
            f"ATTACH {literal(str(workspace.database.resolve()))} AS nerpipe (READ_ONLY)"
        )
        connection.execute("SET enable_external_access = false")

        @lru_cache(_REMEMBERED_ANSWERS)
        def answer(query: str) -> list[Row]:
            with _cursor(connection) as cursor:
                return ask(cursor, query)

        self.ask = answer

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        """Stream a result that is too long to cache.

        There is always at least one batch, which may be empty.
        """
        with _cursor(self._connection) as cursor, explained():
            reader = cursor.sql(query).to_arrow_reader(10_000)
            yield next(reader, pa.RecordBatch.from_pylist([], reader.schema))
            yield from reader


class Database:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._edition: Edition | None = None
        self._last_use = 0.0

    def version(self) -> str:
        try:
            file = self._workspace.database.stat()
        except FileNotFoundError:
            return "none"
        return f"{file.st_ino}-{file.st_mtime_ns}"

    def current(self) -> Edition:
        with self._lock:
            version, self._last_use = self.version(), time.monotonic()
            if self._edition is None or self._edition.version != version:
                self._edition = None
                try:
                    self._edition = Edition(self._workspace, version)
                except duckdb.Error as error:
                    # If `reading` fails too, its error names the cause and the remedy.
                    with reading(self._workspace):
                        raise NerpipeError(f"{self._workspace.database}: {error}") from error
            return self._edition

    def release_if_unused(self) -> None:
        """Let go of the file if a publish has replaced it, or if it has been idle for a while.

        An open file takes up memory, and keeps its disk space even after it has been replaced.
        """
        with self._lock:
            is_replaced = self._edition is not None and self._edition.version != self.version()
            if is_replaced or time.monotonic() - self._last_use > _IDLE_SECONDS:
                self._edition = None


@contextmanager
def _cursor(connection: duckdb.DuckDBPyConnection) -> Iterator[duckdb.DuckDBPyConnection]:
    with connection.cursor() as cursor:
        yield cursor.execute("USE nerpipe")
