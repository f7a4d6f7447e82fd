"""From what a user names (a file, a folder, a glob or a URL) to the files to read."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nerpipe.errors import SourceError
from nerpipe.files.urls import is_url, remote_errors
from nerpipe.sources import file_types

_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class Found:
    files: list[str]
    """Sorted absolute paths or full URLs."""
    ignored: list[str]
    """Files that came along with them and hold nothing that nerpipe reads."""


@dataclass(frozen=True)
class _Listing:
    paths: list[str]
    root: str | None
    """The folder that was searched, or None if the source is one file."""


def find_files(source: str) -> Found:
    """The files that a source stands for. Raises SourceError if there is nothing to read."""
    listing = _list(source)
    if listing.root is None:
        return _named_file(listing.paths[0])

    paths = listing.paths
    found = Found(
        files=[path for path in paths if file_types.is_readable(path)],
        ignored=[path for path in paths if not file_types.is_readable(path)],
    )
    if found.files:
        return found
    if found.ignored:
        raise SourceError(
            f"{source}: it has no file that nerpipe reads, only others such as "
            f"{found.ignored[0]}. Convert or rename them. {file_types.known_endings()}"
        )
    raise SourceError(f"{source}: no files were found there. Check the path, or add the files.")


def list_files(source: str) -> list[str]:
    """The same, whatever their types."""
    return _list(source).paths


def _list(source: str) -> _Listing:
    if not source:
        raise SourceError("The source is an empty string. Name a file, a folder or a glob.")
    source = source.removeprefix("file://")
    listing = _list_remote(source) if is_url(source) else _list_local(source)
    if (root := listing.root) is None:
        return listing
    paths = {path for path in listing.paths if not file_types.is_clutter(path[len(root) :])}
    return _Listing(sorted(paths), root)


def _named_file(path: str) -> Found:
    if file_types.is_dump_index(path.rsplit("/", 1)[-1]):  # A shell's `dumps/*` names it.
        return Found(files=[], ignored=[path])
    if not file_types.is_readable(path):
        raise file_types.unknown_type(path)
    return Found(files=[path], ignored=[])


def _list_local(source: str) -> _Listing:
    path = os.path.abspath(os.path.expanduser(source))
    if os.path.isfile(path):
        return _Listing([path], root=None)
    if os.path.isdir(path):
        return _Listing(list(_walk(path)), root=path)
    if os.path.exists(path):
        raise SourceError(f"{source}: it is a pipe or a device. Save its data to a file first.")

    # Brackets in the part of the path that exists are part of a name, not a pattern.
    root = str(next(parent for parent in Path(path).parents if os.path.isdir(parent)))
    pattern = os.path.relpath(path, root)
    if not _WILDCARD.search(pattern):
        raise _not_found(source)
    paths: list[str] = []
    for match in glob.glob(os.path.join(glob.escape(root), pattern), recursive=True):
        paths += _walk(os.path.normpath(match)) if os.path.isdir(match) else [match]
    return _Listing(paths, root=root)


def _walk(folder: str, above: frozenset[str] = frozenset()) -> Iterator[str]:
    real_path = os.path.realpath(folder)
    if real_path in above:  # A link back to a folder that holds it.
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise SourceError(
            f"{folder}: the folder can't be listed ({error.strerror}). Check its permissions."
        ) from error
    for entry in entries:
        if entry.is_file():
            yield entry.path
        elif entry.is_dir():
            if not file_types.is_clutter(entry.name):
                yield from _walk(entry.path, above | {real_path})
        elif not os.path.exists(entry.path):  # A dead link: reading it reports the loss.
            yield entry.path


def _list_remote(url: str) -> _Listing:
    import fsspec

    with remote_errors(url):
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.invalidate_cache()  # A long-lived process must see new files.
        if filesystem.isfile(path):
            return _Listing([filesystem.unstrip_protocol(path)], root=None)
        root, paths = path, filesystem.find(path)
        if not paths and _WILDCARD.search(path):
            root = _WILDCARD.split(path)[0].rpartition("/")[0]
            for match, details in filesystem.glob(path, detail=True).items():
                paths += filesystem.find(match) if details["type"] == "directory" else [match]
        # Object stores list the markers of empty folders as files.
        urls = [filesystem.unstrip_protocol(path) for path in paths if not path.endswith("/")]
        return _Listing(urls, root=filesystem.unstrip_protocol(root))


def _not_found(source: str) -> SourceError:
    where = "" if os.path.isabs(source) else f" in {os.getcwd()}"
    return SourceError(f"{source}: there is no such file or folder{where}. Check the path.")
