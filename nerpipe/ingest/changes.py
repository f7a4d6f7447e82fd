"""Find out which of a corpus's files are new, have changed, or must be read with other options."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import fsspec
import xxhash

from nerpipe.errors import SourceError
from nerpipe.files.atomic import delete
from nerpipe.files.downloads import Download
from nerpipe.files.urls import is_url, is_web, remote_errors
from nerpipe.sources.checks import printable
from nerpipe.sources.discovery import NoFilesError, find_files
from nerpipe.sources.file_types import depends_on_language, ending_of
from nerpipe.sources.records import Item, ReadOptions
from nerpipe.sources.web_sources import format_name
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.manifest import FileEntry, Manifest, fingerprint

# Raise this when the readers give different text for the same bytes. Stored files are then read
# again.
READER_VERSION = 2


@dataclass(frozen=True)
class Reading:
    """One pass over one version of a file."""

    source: str
    entry: FileEntry
    download: Download | None = None

    @property
    def id(self) -> str:
        entry = self.entry
        return fingerprint(
            self.source, entry.stamp, entry.content, entry.options, entry.reader_version
        )

    def items(self, options: dict[str, Any]) -> Iterator[Item]:
        from nerpipe.sources.reading import read_file

        return read_file(self.download or self.source, ReadOptions(**options))

    def file_changed(self) -> bool:
        try:
            return not self.download and _stamp(self.source) != self.entry.stamp
        except SourceError:
            return True


@dataclass
class Changes:
    candidates: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Files that may need reading, with their options. Only their size and times were checked.

    Every web URL is a candidate, because only fetching it shows whether it has changed.
    """
    unchanged: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    rotated: list[str] = field(default_factory=list)
    """A message for each source whose files have been moved away or deleted."""
    unreachable: list[str] = field(default_factory=list)
    """A message for each source, or folder within a source, that can't be listed."""


def find_changes(config: CorpusConfig, manifest: Manifest) -> Changes:
    changes = Changes()
    files: dict[str, dict[str, Any]] = {}
    # A file that is a source in its own right takes its own options, not those of its folder.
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
        if config.language != ReadOptions.language and depends_on_language(file):
            files[file] = {"language": config.language} | files[file]
        old = None if is_web(file) else manifest.files.get(file)
        if old and _read_as(old, files[file]) and not Reading(file, old).file_changed():
            changes.unchanged.append(file)
        else:
            changes.candidates[file] = files[file]
    return changes


def plan_reading(
    file: str, options: dict[str, Any], manifest: Manifest, downloads: Path
) -> Reading | None:
    """Return the reading that a file needs, or None if its content is unchanged.

    If the file was only touched or copied, its entry in the manifest gets the new stamp.
    """
    check_storable_name(file)
    old = manifest.files.get(file)
    current = old if old and _read_as(old, options) else None
    download, ending = Download(file, downloads) if is_web(file) else None, ""
    if download:
        if not download.fetch(unless_stamp=current.stamp if current else None):
            return None
        stamp, content = download.served().stamp, _content_hash(str(download.file))
        ending = _served_ending(download, old)
    else:
        stamp = _stamp(file)
        content = stamp if is_url(file) else _content_hash(file)
    if current and current.content == content:
        current.stamp = stamp
        return None
    entry = FileEntry(
        stamp=stamp, content=content, options=options, reader_version=READER_VERSION, ending=ending
    )
    return Reading(file, entry, download)


def _served_ending(download: Download, old: FileEntry | None) -> str:
    ending = ending_of(format_name(download.url, download.served()))
    if ending == ".html" and old and old.ending not in ("", ending):
        raise SourceError(
            f"{download.url}: the server now sends a web page, such as a notice or a login form, in "
            f"place of {old.ending} data. Open the address in a browser to see why."
        )
    return ending


def drop_downloads(downloads: Path, *, keep: Iterable[str]) -> None:
    """Delete all downloads except those of the URLs in `keep`."""
    kept = {Download(url, downloads).folder for url in keep if is_web(url)}
    for folder in set(downloads.glob("*")) - kept:
        delete(folder)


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
