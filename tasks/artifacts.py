"""Tables and pages on a run's Artifacts tab."""

import re
from collections.abc import Mapping

from prefect.artifacts import create_markdown_artifact, create_table_artifact


def show_table(title: str, values: Mapping[str, object]) -> None:
    """Attach a table to the run. Tables with one title share a key, so the UI shows a history."""
    create_table_artifact(
        [{"name": name, "value": value} for name, value in values.items()],
        key=_key(title),
        description=title,
    )


def show_page(title: str, markdown: str) -> None:
    create_markdown_artifact(markdown, key=_key(title), description=title)


def _key(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
