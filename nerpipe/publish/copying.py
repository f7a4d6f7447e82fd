"""Copy the published database in a thread, so that the disk works while the texts are counted."""

import shutil
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Self

from nerpipe.files.atomic import delete
from nerpipe.publish.contents import Digest

_CHUNK_BYTES = 1 << 20


class DatabaseCopy:
    """A copy that can begin without the publishing lock, because its checksum is checked later."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._early: tuple[Path, Future[str]] | None = None
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def begin(self, folder: Path) -> None:
        """Start to copy into `folder`, unless a copy has begun or there is no database yet."""
        if not self._early and self._database.exists():
            folder.mkdir(exist_ok=True)
            file, pool = folder / self._database.name, ThreadPoolExecutor(1)
            self._early = file, pool.submit(self._copy_to, file)
            pool.shutdown(wait=False)

    def place(self, target: Path, checksum: str) -> bool:
        """Put a copy of the database at `target`, and return whether it has this checksum."""
        if self._early:
            file, copied = self._early
            if not copied.exception() and copied.result() == checksum:
                shutil.move(file, target)
                return True
            # The early copy failed, or another run has published since it began.
            self.discard()
        return self._copy_to(target) == checksum

    def discard(self) -> None:
        """Stop the early copy, and free its space."""
        if self._early:
            (file, copied), self._early = self._early, None
            self._stopping.set()
            wait([copied])
            self._stopping.clear()
            delete(file)

    def _copy_to(self, file: Path) -> str:
        digest = Digest()
        with self._database.open("rb") as source, file.open("wb") as copy:
            while not self._stopping.is_set() and (chunk := source.read(_CHUNK_BYTES)):
                digest.update(chunk)
                copy.write(chunk)
        return digest.hexdigest()
