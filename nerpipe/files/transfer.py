"""Write, list, copy and download files whose location may be a local path or an fsspec URL."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import fsspec
from filelock import FileLock

from nerpipe.files.atomic import delete, replacing
from nerpipe.files.downloads import Download
from nerpipe.files.urls import is_url, is_web, remote_errors


def cache_folder() -> Path:
    """Return nerpipe's cache folder.

    Among other things it holds downloads, copies of remote models, and the checkpoints of models
    that will be saved to a URL.
    """
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nerpipe"


@contextmanager
def producing(location: str, *, last: str = "") -> Iterator[Path]:
    """Yield a path at which to make a file or a folder, and then move the result to `location`.

    An object store can't receive a folder in one step. So the file named by `last` is uploaded
    last, and its presence shows that the folder is complete.
    """
    if not is_url(location):
        with replacing(Path(location).expanduser().absolute()) as partial:
            yield partial
        return
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder, "made")
        yield made
        files = [made] if made.is_file() else [file for file in made.rglob("*") if file.is_file()]
        with remote_errors(location):
            filesystem, root = fsspec.url_to_fs(location, **_options(location))
            for file in sorted(files, key=lambda file: file == made / last):
                filesystem.put_file(str(file), root.rstrip("/") + str(file)[len(str(made)) :])


def list_names(location: str) -> list[str] | None:
    """List the names in a folder. Return [] if nothing is there, and None if it is a file."""
    if not is_url(location):
        path = Path(location).expanduser()
        return None if path.is_file() else [entry.name for entry in path.glob("*")]
    with remote_errors(location):
        filesystem, root = fsspec.url_to_fs(location)
        filesystem.invalidate_cache()
        if not filesystem.isdir(root):
            return None if filesystem.isfile(root) else []
        return [path.rstrip("/").rpartition("/")[2] for path in filesystem.ls(root, detail=False)]


def copy_folder(location: str, copy: str) -> None:
    """Copy a folder. The two locations must both be local, or both be in the same store."""
    if not is_url(location):
        with replacing(Path(copy)) as partial:
            shutil.copytree(location, partial)
        return
    with remote_errors(location):
        filesystem, root = fsspec.url_to_fs(location, **_options(location))
        for file in filesystem.find(root):
            filesystem.cp_file(file, fsspec.url_to_fs(copy)[1] + file[len(root) :])


def delete_folder(location: str) -> None:
    if not is_url(location):
        delete(Path(location))
        return
    with remote_errors(location):
        filesystem, root = fsspec.url_to_fs(location)
        filesystem.invalidate_cache()
        for file in filesystem.find(root):
            filesystem.rm_file(file)


@contextmanager
def downloaded(url: str) -> Iterator[Path]:
    """Download a web URL and yield the file, which is deleted when the block ends.

    A broken transfer stays in the cache, so that it can be resumed.
    """
    transfer = Download(url, cache_folder() / "downloads")
    with FileLock(transfer.folder.with_suffix(".lock")):
        transfer.fetch()
        try:
            yield transfer.file
        finally:
            delete(transfer.folder)


def download(url: str, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if is_web(url):
        with downloaded(url) as copy:
            shutil.move(copy, file)
        return
    with remote_errors(url):
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.invalidate_cache()
        filesystem.get_file(path, str(file))


def _options(location: str) -> dict[str, bool]:
    return {"auto_mkdir": True} if location.startswith("file://") else {}
