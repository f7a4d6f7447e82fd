"""Read the published database."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources

import duckdb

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
            yield connection
        except duckdb.Error as error:
            raise NerpipeError(str(error)) from error


def top_concepts(
    connection: duckdb.DuckDBPyConnection, corpus: str, count: int
) -> duckdb.DuckDBPyConnection:
    query = (resources.files("nerpipe.sql") / "top_concepts.sql").read_text("utf-8")
    return connection.execute(query, {"corpus": corpus, "count": count})


def run_query(connection: duckdb.DuckDBPyConnection, query: str) -> duckdb.DuckDBPyConnection:
    if not connection.extract_statements(query):
        raise NerpipeError('The query is empty. Try: nerpipe sql "SHOW TABLES"')
    return connection.execute(query)
