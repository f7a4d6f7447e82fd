"""Write files and folders so that they show up whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a temporary path at which to make a file or a folder.

    When the block ends, what was made there is flushed to disk and then replaces `target`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
    try:
        yield partial
        for path in [*partial.rglob("*"), partial]:
            sync(path)
        if target.is_dir():
            old = target.rename(partial.with_suffix(f".old{PARTIAL}"))
            partial.rename(target)
            delete(old)
        else:
            partial.replace(target)
        sync(target.parent)
    finally:
        delete(partial)


def write_whole(target: Path, content: bytes) -> None:
    with replacing(target) as partial:
        partial.write_bytes(content)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
