"""Which of a corpus's files are new, changed, or to be read with other options."""

import hashlib
import os
from dataclasses import dataclass, field
from typing import Any

import fsspec
import xxhash

from nerpipe.errors import SourceError
from nerpipe.files.urls import is_url, remote_errors
from nerpipe.sources.checks import printable
from nerpipe.sources.discovery import NoFilesError, find_files
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.manifest import FileEntry, Manifest, fingerprint

# Raise it when readers give other text for the same bytes; stored files are then read again.
READER_VERSION = 1


@dataclass(frozen=True)
class Reading:
    """One pass over one version of a file."""

    source: str
    entry: FileEntry

    @property
    def id(self) -> str:
        entry = self.entry
        return fingerprint(self.source, entry.stamp, entry.options, entry.reader_version)

    def file_changed(self) -> bool:
        try:
            return _stamp(self.source) != self.entry.stamp
        except SourceError:
            return True


@dataclass
class Changes:
    candidates: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Files that may need reading, with their options. Only their size and times were checked."""
    unchanged: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    rotated: list[str] = field(default_factory=list)
    """A message for each source whose files have been moved away or deleted."""
    unreachable: list[str] = field(default_factory=list)
    """A message for each source, or folder in one, that can't be listed."""


def find_changes(config: CorpusConfig, manifest: Manifest) -> Changes:
    changes = Changes()
    files: dict[str, dict[str, Any]] = {}
    # A file that is named itself takes its own options, not those of a folder that holds it.
    for source, options in sorted(config.sources.items(), key=lambda item: len(item[0])):
        try:
            found = find_files(source)
        except SourceError as error:
            is_rotated = isinstance(error, NoFilesError) and manifest.files
            (changes.rotated if is_rotated else changes.unreachable).append(str(error))
            continue
        changes.unreachable += [
            message for path, message in found.faults.items() if path not in config.excluded
        ]
        files |= {file: config.sources.get(file, options) for file in found.files}
        changes.ignored += found.ignored
    for file in sorted(set(files) - set(config.excluded)):
        old = manifest.files.get(file)
        if old and _read_as(old, files[file]) and not Reading(file, old).file_changed():
            changes.unchanged.append(file)
        else:
            changes.candidates[file] = files[file]
    return changes


def plan_reading(file: str, options: dict[str, Any], manifest: Manifest) -> Reading | None:
    """None if the file was only touched or copied; the manifest then gets its new stamp."""
    check_storable_name(file)
    stamp = _stamp(file)
    content = stamp if is_url(file) else _content_hash(file)
    old = manifest.files.get(file)
    if old and old.content == content and _read_as(old, options):
        old.stamp = stamp
        return None
    entry = FileEntry(stamp=stamp, content=content, options=options, reader_version=READER_VERSION)
    return Reading(file, entry)


def check_storable_name(location: str) -> None:
    if (shown := printable(location)) != location:
        raise SourceError(f"{shown}: its name is not UTF-8. Rename it, or run in a UTF-8 locale.")


def _read_as(entry: FileEntry, options: dict[str, Any]) -> bool:
    return (entry.options, entry.reader_version) == (options, READER_VERSION) and not entry.retry


def _stamp(file: str) -> str:
    if is_url(file):
        with remote_errors(file):
            filesystem, path = fsspec.url_to_fs(file)
            filesystem.invalidate_cache(path)
            info = filesystem.info(path)
        versions = ("ETag", "etag", "md5Hash", "LastModified", "Last-Modified", "mtime", "created")
        return f"{info['size']}:{next((info[key] for key in versions if key in info), '')}"
    try:
        status = os.stat(file)
    except OSError as error:
        raise _unreadable(file, error) from error
    # `cp -p` and rsync can leave size and mtime as they were, but never ctime.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _content_hash(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()
    except OSError as error:
        raise _unreadable(file, error) from error


def _unreadable(file: str, error: OSError) -> SourceError:
    return SourceError(f"{file}: it can't be read ({error.strerror}). Check its permissions.")
