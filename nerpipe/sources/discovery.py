"""Find the files to read for a source, which may be a file, a folder, a glob or a URL."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nerpipe.errors import SourceError
from nerpipe.files.urls import is_url, is_web, remote_errors
from nerpipe.sources import file_types
from nerpipe.sources.web_sources import expand_web_glob, is_web_glob

WILDCARD = re.compile(r"[*?\[]")
_WORKSPACE_MARK = "nerpipe.toml"
# A folder that holds nerpipe.toml is a workspace. Users may keep sources in a workspace, so only
# the workspace's own files and folders, which have these names, are left out.
_WORKSPACE_OWN = re.compile(
    r"nerpipe\..*|building|corpora|databases|diagnoses|locks|models|phrases|published"
    r"|reviews|serve|taught|titles|training"
)


class NoFilesError(SourceError):
    """A named file is gone, or a folder has no file to read.

    This has its own class because it is normal for a source whose old files are rotated away.
    """


@dataclass(frozen=True)
class Found:
    files: list[str]
    """Sorted absolute paths or full URLs."""
    ignored: list[str]
    """Other files of the source, which hold nothing that nerpipe reads."""
    faults: dict[str, str] = field(default_factory=dict)
    """An error message for each of the source's folders or links that can't be entered."""


@dataclass(frozen=True)
class _Listing:
    paths: list[str]
    root: str | None
    """The folder that was searched, or None if the source is one file."""
    faults: dict[str, str] = field(default_factory=dict)


def find_files(source: str) -> Found:
    """Find the files that a source stands for. Raise SourceError if there is nothing to read."""
    listing = _list(source)
    if listing.root is None:
        return _named_file(listing.paths[0])

    paths = listing.paths
    found = Found(
        files=[path for path in paths if file_types.is_readable(path)],
        ignored=[path for path in paths if not file_types.is_readable(path)],
        faults=listing.faults,
    )
    if found.files:
        return found
    _refuse_faults(listing)
    if found.ignored:
        raise NoFilesError(
            f"{source}: it has no file that nerpipe reads, only others such as "
            f"{found.ignored[0]}. Convert or rename them. {file_types.known_endings()}"
        )
    raise NoFilesError(f"{source}: no files were found there. Check the path, or add the files.")


def list_files(source: str) -> list[str]:
    """List all the files that a source stands for, whether or not nerpipe reads their types."""
    listing = _list(source)
    _refuse_faults(listing)
    return listing.paths


def _refuse_faults(listing: _Listing) -> None:
    if listing.faults:
        raise SourceError(min(listing.faults.values()))


def _list(source: str) -> _Listing:
    if not source:
        raise SourceError("The source is an empty string. Name a file, a folder or a glob.")
    source = source.removeprefix("file://")
    listing = _list_remote(source) if is_url(source) else _list_local(source)
    if (root := listing.root) is None:
        return listing
    paths = {path for path in listing.paths if not file_types.is_clutter(path[len(root) :])}
    return _Listing(sorted(paths), root, listing.faults)


def _named_file(path: str) -> Found:
    # A shell expands `dumps/*` to include the dump's index, so an index is not an error.
    if file_types.is_dump_index(path.rsplit("/", 1)[-1]):
        return Found(files=[], ignored=[path])
    # A web address needs no known ending, because its server may state the format.
    if not file_types.is_readable(path) and not is_web(path):
        raise file_types.unknown_type(path)
    return Found(files=[path], ignored=[])


def _list_local(source: str) -> _Listing:
    path = os.path.abspath(os.path.expanduser(source))
    if os.path.isfile(path):
        return _Listing([path], root=None)
    faults: dict[str, str] = {}
    if os.path.isdir(path):
        return _Listing(list(_walk(path, faults)), path, faults)
    if os.path.exists(path):
        raise SourceError(f"{source}: it is a pipe or a device. Save its data to a file first.")

    # Brackets in the part of the path that exists are part of a name, not a pattern.
    root = str(next(parent for parent in Path(path).parents if os.path.isdir(parent)))
    pattern = os.path.relpath(path, root)
    is_root_parent = "/" not in pattern or WILDCARD.search(pattern.partition("/")[0])
    if not WILDCARD.search(pattern) or not is_root_parent:
        where = "" if os.path.isabs(source) else f" in {os.getcwd()}"
        is_one_file = file_types.is_readable(path) and not WILDCARD.search(pattern)
        error = NoFilesError if is_one_file else SourceError
        raise error(f"{source}: there is no such file or folder{where}. Check the path.")
    paths: list[str] = []
    for match in glob.glob(os.path.join(glob.escape(root), pattern), recursive=True):
        if not _is_of_workspace(match, root):
            paths += _walk(os.path.normpath(match), faults) if os.path.isdir(match) else [match]
    return _Listing(paths, root, faults)


def _walk(
    folder: str, faults: dict[str, str], above: frozenset[str] = frozenset()
) -> Iterator[str]:
    """Yield every file below a folder.

    A folder or a link that can't be entered is noted in `faults`, and the walk goes on.
    """
    real_path = os.path.realpath(folder)
    if real_path in above:  # This is a link back to a folder above it.
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        faults[folder] = (
            f"{folder}: the folder can't be listed ({error.strerror}). Check its permissions."
        )
        return
    if any(entry.name == _WORKSPACE_MARK for entry in entries):
        entries = [entry for entry in entries if not _WORKSPACE_OWN.fullmatch(entry.name)]
    for entry in entries:
        if file_types.is_clutter(entry.name):
            continue
        try:
            is_file, is_folder = entry.is_file(), entry.is_dir()
        except OSError as error:
            faults[entry.path] = (
                f"{entry.path}: the link can't be followed ({error.strerror}). Mend or delete it."
            )
            continue
        if is_folder:
            yield from _walk(entry.path, faults, above | {real_path})
        elif is_file or not os.path.exists(entry.path):
            # A dead link is listed too, so that reading it reports the missing file.
            yield entry.path


def _is_of_workspace(path: str, root: str) -> bool:
    below_root = [Path(path), *Path(path).parents][: len(Path(path).relative_to(root).parts)]
    return any(
        _WORKSPACE_OWN.fullmatch(part.name) and part.with_name(_WORKSPACE_MARK).exists()
        for part in below_root
    )


def _list_remote(url: str) -> _Listing:
    if is_web(url):
        if is_web_glob(url):
            return _Listing(expand_web_glob(url), root=WILDCARD.split(url)[0].rpartition("/")[0])
        return _Listing([url], root=None)
    import fsspec

    with remote_errors(url):
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.invalidate_cache()  # A long-lived process must see new files.
        if filesystem.isfile(path):
            return _Listing([filesystem.unstrip_protocol(path)], root=None)
        root, paths = path, filesystem.find(path)
        if not paths and WILDCARD.search(path):
            root = WILDCARD.split(path)[0].rpartition("/")[0]
            for match, details in filesystem.glob(path, detail=True).items():
                paths += filesystem.find(match) if details["type"] == "directory" else [match]
        # Object stores list the markers of empty folders as files.
        urls = [filesystem.unstrip_protocol(path) for path in paths if not path.endswith("/")]
        return _Listing(urls, root=filesystem.unstrip_protocol(root))
