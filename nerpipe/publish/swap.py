"""Put a new database in place while analysts have the old one open.

For readers a rename is enough, because they keep the file that they opened. A writer is the danger.
Its write-ahead log is named after the database's path, so the next client would replay that log
into the new file. While a writer is connected, the path is therefore made a link to a file with
another name, which gives the new database a log of its own.
"""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nerpipe.files.atomic import delete, sync
from nerpipe.storage.manifest import new_name

log = logging.getLogger(__name__)
_EDITED_COPIES_KEPT = 2


def swap_in(new: Path, target: Path) -> None:
    aside = target.parent / "databases"
    aside.mkdir(exist_ok=True)
    sync(new)
    with ExitStack() as held:
        old = [file for file in [target, *aside.glob("*.duckdb")] if file.is_file()]
        written = {file for file in old if not held.enter_context(_barring_writers(file))}
        _keep_edits(target, aside, is_open=target in written)
        if written:
            linked = new.rename(aside / f"linked-{new_name()}.duckdb")
            new.symlink_to(linked.relative_to(target.parent))
        new.replace(target)
    sync(target.parent)
    _prune(aside, keep={*written, target.resolve()})


@contextmanager
def _barring_writers(file: Path) -> Iterator[bool]:
    """Keep writers out by taking the same read lock as DuckDB, and yield whether that worked.

    It fails if a writer already has the file open.
    """
    with file.open("rb") as stream:
        try:
            fcntl.lockf(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            yield False
        else:
            yield True


def _keep_edits(target: Path, aside: Path, *, is_open: bool) -> None:
    """Keep a database that someone is editing, or whose editor crashed, with its log."""
    stray_log = _log_of(target)
    # If the target is a link, there is no telling which file the log beside it belongs to. Such a
    # log is set aside under the name "stray".
    kept = aside / "stray"
    if target.is_file() and not target.is_symlink() and (is_open or stray_log.exists()):
        kept = aside / f"edited-{new_name()}.duckdb"
        os.link(target, kept)
        log.warning("The old database was open for writing. It is kept as %s.", kept)
    with suppress(FileNotFoundError):
        # A writer that is still connected goes on using its log under the new name.
        stray_log.replace(_log_of(kept))


def _prune(aside: Path, keep: set[Path]) -> None:
    kept = {file.resolve() for file in keep}
    closed = [file for file in aside.glob("*.duckdb") if file.resolve() not in kept]
    edited = [file for file in closed if file.name.startswith("edited") or _log_of(file).exists()]
    edited.sort(key=lambda file: file.stat().st_ctime_ns)
    for file in set(closed) - set(edited[-_EDITED_COPIES_KEPT:]):
        delete(_log_of(file))
        delete(file)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
