"""Read the published database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from nerpipe.database.interrupts import interruptible
from nerpipe.database.scripts import read_script
from nerpipe.errors import NerpipeError
from nerpipe.storage.workspace import Workspace


@contextmanager
def reading(workspace: Workspace) -> Iterator[duckdb.DuckDBPyConnection]:
    workspace.require()
    if not workspace.database.exists():
        raise NerpipeError(f"{workspace.database}: it doesn't exist yet. Run `nerpipe publish`.")
    try:
        connection = duckdb.connect(
            workspace.database.resolve(),
            read_only=True,
            config={"autoinstall_known_extensions": False},
        )
    except duckdb.Error as error:
        if "lock" in str(error):
            raise NerpipeError(
                f"{workspace.database}: another program has it open for writing, which shuts out "
                "all readers. Close it, or open it read-only there (duckdb -readonly)."
            ) from error
        raise NerpipeError(
            f"{workspace.database}: it can't be opened ({error}). Delete it, and `nerpipe publish` "
            "will build it again."
        ) from error
    with connection:
        try:
            with interruptible(connection):
                yield connection
        except duckdb.Error as error:
            raise NerpipeError(str(error).removeprefix("Invalid Input Error: ")) from error


def require_results(connection: duckdb.DuckDBPyConnection, corpus: str) -> None:
    """Raise an error if the database has no results for a corpus that the workspace knows."""
    extracted = "SELECT 1 FROM corpora WHERE corpus = ? AND model IS NOT NULL"
    if not connection.execute(extracted, [corpus]).fetchall():
        raise NerpipeError(
            f"The database has no results for {corpus!r} yet. Run `nerpipe run --corpus {corpus}`."
        )


def fetch(
    connection: duckdb.DuckDBPyConnection, script: str, **parameters: object
) -> list[dict[str, Any]]:
    """Return the rows of sql/SCRIPT.sql. The script refers to its parameters as $name."""
    return connection.sql(read_script(script), params=parameters).to_arrow_table().to_pylist()


def run_query(
    connection: duckdb.DuckDBPyConnection, query: str, parameters: Any = None
) -> duckdb.DuckDBPyConnection:
    if not connection.extract_statements(query):
        raise NerpipeError('The query is empty. Try: nerpipe sql "SHOW TABLES"')
    return connection.execute(query, parameters)
