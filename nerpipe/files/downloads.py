"""Download a web URL to a folder. A broken transfer is resumed, even in a later run."""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Iterator
from http.client import HTTPResponse
from pathlib import Path
from typing import BinaryIO

import msgspec

from nerpipe.errors import SourceError
from nerpipe.files.atomic import write_whole
from nerpipe.files.http import OutageError, body_of, get, retrying
from nerpipe.progress import progress_bar

log = logging.getLogger(__name__)
ALWAYS_FETCHED_BYTES = 10_000_000
"""A file up to this size is always fetched, and its bytes show whether it has changed.

The dates and ETags that servers give for feeds can't be trusted.
"""
_OVERLAP_BYTES = 1024
_LOG_SECONDS = 30
_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class Served(msgspec.Struct, frozen=True, kw_only=True):
    """What a server's headers say about a file."""

    size: int | None
    version: str
    """The file's ETag, or else the time of its last change. It is empty if neither is given."""
    name: str
    """The file name that the server gives, or else the address after any redirects."""
    content_type: str
    content_encoding: str

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.version}"

    @property
    def has_trusted_stamp(self) -> bool:
        return bool(self.version) and (self.size or 0) > ALWAYS_FETCHED_BYTES


class Download:
    """The stored bytes of one URL, which may be incomplete, and what the server said about them."""

    def __init__(self, url: str, downloads: Path) -> None:
        self.url = url
        self.folder = downloads / hashlib.sha256(url.encode()).hexdigest()[:32]
        self.file, self._description = self.folder / "bytes", self.folder / "served.json"

    def served(self) -> Served:
        return msgspec.json.decode(self._description.read_bytes(), type=Served)

    def fetch(self, unless_stamp: str | None = None) -> bool:
        """Download the file and return True, trying again after any outage.

        If the file is large and its stamp (its size and version) still equals `unless_stamp`, fetch
        nothing and return False.
        """
        try:
            return retrying(self.url, lambda: self._attempt(unless_stamp), self._size)
        except OSError as error:
            raise SourceError(
                f"{self.url}: it can't be saved in {self.folder.parent} ({error.strerror}). "
                "Free some space and run again; the download goes on where it stopped."
            ) from error

    def _size(self) -> int:
        return self.file.stat().st_size if self.file.exists() else 0

    def _attempt(self, unless_stamp: str | None) -> bool:
        # To resume, ask again for the last bytes that are stored. Comparing them shows whether the
        # server still has the same file.
        start = max(0, self._size() - _OVERLAP_BYTES) if self._is_worth_resuming() else 0
        with get(self.url, {"Range": f"bytes={start}-"} if start else {}) as response:
            served = _described(response)
            if served.has_trusted_stamp and served.stamp == unless_stamp:
                return False
            if response.status in (206, 416):
                if start and self._resume(response, served, start):
                    return True
            else:
                self._start(response, served)
                return True
        if not start:
            raise OutageError("the server sent a part of the file when it was asked for the whole")
        self.file.unlink()
        return self._attempt(unless_stamp)

    def _is_worth_resuming(self) -> bool:
        if not self._size() or not self._description.exists():
            return False
        served = self.served()
        return self._size() < (served.size or 0) or served.has_trusted_stamp

    def _start(self, response: HTTPResponse, served: Served) -> None:
        self.file.unlink(missing_ok=True)
        write_whole(self._description, msgspec.json.encode(served))
        with self.file.open("wb") as file:
            self._save(body_of(response), file, served)

    def _resume(self, response: HTTPResponse, served: Served, start: int) -> bool:
        """Append the response to the stored bytes. Return False if it doesn't continue them."""
        given = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
        if not given or int(given[1]) != start or served.stamp != self.served().stamp:
            return False
        chunks, head = body_of(response), b""
        with self.file.open("r+b") as file:
            file.seek(start)
            overlap = file.read()
            while len(head) < len(overlap) and (chunk := next(chunks, b"")):
                head += chunk
            if not head.startswith(overlap):
                return False
            file.write(head[len(overlap) :])
            self._save(chunks, file, served)
        return True

    def _save(self, chunks: Iterator[bytes], file: BinaryIO, served: Served) -> None:
        size = served.size
        if size and size - file.tell() > (free := shutil.disk_usage(self.folder).free):
            raise SourceError(
                f"{self.url}: it has {size / 1e6:,.0f} MB, and {self.folder.parent} has room for "
                f"{free / 1e6:,.0f} MB. Free some space."
            )
        logged = time.monotonic()
        with progress_bar("Downloading", unit="B", total=size, done=file.tell()) as bar:
            for chunk in chunks:
                bar.update(file.write(chunk))
                # Without a terminal there is no progress bar, so log the progress.
                if bar.disable and time.monotonic() - logged > _LOG_SECONDS:
                    logged, of = time.monotonic(), f" of {size / 1e6:,.0f}" if size else ""
                    log.info("%s: %s%s MB so far.", self.url, f"{file.tell() / 1e6:,.0f}", of)
        file.flush()
        os.fsync(file.fileno())
        if size and file.tell() < size:
            raise OutageError(f"the server sent {file.tell():,} of its {size:,} bytes")
        if size is not None and file.tell() > size:
            log.warning("%s: the server sent more bytes than it announced. All are read.", self.url)


def _described(response: HTTPResponse) -> Served:
    headers = response.headers
    part = _RANGE.fullmatch(headers.get("Content-Range", ""))
    return Served(
        size=int(part[2]) if part else response.length,
        version=headers.get("ETag") or headers.get("Last-Modified") or "",
        name=headers.get_filename() or response.url,
        content_type=headers.get("Content-Type", ""),
        content_encoding=headers.get("Content-Encoding", "").strip().lower(),
    )
