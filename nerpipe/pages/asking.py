"""Run a page's query."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from nerpipe.pages.panels import NoAnswerError
from nerpipe.pages.questions import Row


def ask(connection: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    with explained():
        return connection.sql(query).to_arrow_table().to_pylist()


@contextmanager
def explained() -> Iterator[None]:
    """Turn an error that a SQL macro raises into a message that the page can show."""
    try:
        yield
    except duckdb.InvalidInputException as error:
        raise NoAnswerError(str(error).removeprefix("Invalid Input Error: ")) from error
