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
    """A macro's own error is a message for the reader."""
    try:
        yield
    except duckdb.InvalidInputException as error:
        raise NoAnswerError(str(error).removeprefix("Invalid Input Error: ")) from error
