"""A corpus's shards lie in a local folder, or at an fsspec URL that remote workers can reach."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import fsspec

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole
from nerpipe.files.urls import is_url, remote_errors

if TYPE_CHECKING:
    import pyarrow as pa

MODELS = "models"


@dataclass(frozen=True)
class ShardStore:
    root: str

    @property
    def is_remote(self) -> bool:
        return is_url(self.root)

    @property
    def filesystem(self) -> fsspec.AbstractFileSystem:
        return fsspec.url_to_fs(self.root)[0] if self.is_remote else fsspec.filesystem("file")

    def url(self, name: str) -> str:
        return f"{self.root}/{name}"

    def exists(self, name: str) -> bool:
        with self._errors():
            self.filesystem.invalidate_cache()
            return self.filesystem.exists(self.url(name))

    def check_usable(self) -> None:
        """Raise an error if this place can't take shards, so that it isn't saved as a setting."""
        if self.is_remote:
            self.exists("")
            return
        nearest = next(p for p in [Path(self.root), *Path(self.root).parents] if os.path.lexists(p))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise NerpipeError(
                f"{nearest}: this is no folder that can be written to. Give --shards another."
            )

    def put(self, name: str, content: bytes) -> None:
        """Store a file so that it appears whole or not at all."""
        if not self.is_remote:
            write_whole(Path(self.url(name)), content)
            return
        with self._errors():
            self.filesystem.pipe_file(self.url(name), content)

    def get(self, name: str) -> bytes:
        with self._errors(), self._must_exist(name):
            return self.filesystem.cat_file(self.url(name))

    def write_table(self, name: str, table: "pa.Table") -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        buffer = pa.BufferOutputStream()
        pq.write_table(table, buffer, compression="zstd", write_statistics=["text_hash"])
        self.put(name, buffer.getvalue().to_pybytes())

    def read_table(self, name: str) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        return pq.ParquetFile(pa.BufferReader(self.get(name))).read(use_threads=False)

    def keep_only(self, names: set[str], *, models: set[str]) -> None:
        prefixes = tuple(f"{MODELS}/{model}/" for model in models)
        with self._errors():
            filesystem = self.filesystem
            filesystem.invalidate_cache()
            root = filesystem._strip_protocol(self.root)
            for path in filesystem.find(root):
                name = path[len(root) + 1 :]
                if name not in names and not name.startswith(prefixes):
                    filesystem.rm_file(path)

    def _errors(self) -> AbstractContextManager[object]:
        return remote_errors(self.root) if self.is_remote else nullcontext()

    @contextmanager
    def _must_exist(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise NerpipeError(
                f"{self.url(name)}: this stored file is missing. Restore it from a backup, or "
                "remove the corpus and run it again."
            ) from error
