"""The forms that the API's arguments may take."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nerpipe.storage.workspace import Workspace

Location = str | Path
"""A path or a URL."""
Locations = Location | Iterable[Location] | None
"""One path or URL, several of them, or none."""
Names = str | Iterable[str]


def as_list(values: Locations) -> list[str]:
    if values is None:
        return []
    several = [values] if isinstance(values, str | Path) else values
    return [os.fspath(value) for value in several]


def given(**values: Any) -> dict[str, Any]:
    """Return the values that aren't None, with paths turned into strings."""
    return {
        name: os.fspath(value) if isinstance(value, Path) else value
        for name, value in values.items()
        if value is not None
    }


def open_workspace(folder: Location | None) -> "Workspace":
    """Open the workspace in `folder`. The default is $NERPIPE_WORKSPACE, or else ./workspace."""
    from nerpipe.storage.workspace import Workspace

    return Workspace(folder)


def open_published(workspace: Location | None) -> "Workspace":
    """Open a workspace whose database is about to be queried.

    If an earlier release built the database, it is upgraded first.
    """
    from nerpipe.publish.stage import upgrade_database

    opened = open_workspace(workspace)
    opened.require()
    upgrade_database(opened)
    return opened
