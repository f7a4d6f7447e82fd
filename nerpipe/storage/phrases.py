"""A corpus's own phrases, stored as one Parquet file that is both the list and its index.

Rows are sorted by `key`, a hash that `nerpipe.finders.phrases` explains. A row with no `phrase`
stands only for the beginning of a longer phrase. A phrase with no type has an empty string as its
`type`.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nerpipe.files.atomic import replacing
from nerpipe.models.folder import ModelFolder, file_digest

if TYPE_CHECKING:
    import pyarrow as pa


def as_model(file: Path) -> ModelFolder | None:
    if not file.exists():
        return None
    description = {"name": "phrases", "kind": "phrases", "files": {file.name: file_digest(file)}}
    return ModelFolder(file.parent, description)


def load_phrases(file: Path) -> "pa.Table":
    """Return the columns `key`, `phrase` and `type`, without the rows that only begin a phrase."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not file.exists():
        return pa.schema(
            {"key": pa.uint64(), "phrase": pa.string(), "type": pa.string()}
        ).empty_table()
    with pa.OSFile(str(file)) as stream:
        return pq.ParquetFile(stream).read().drop_null()


def save_phrases(file: Path, index: "pa.Table") -> None:
    import pyarrow.parquet as pq

    if not len(index):
        file.unlink(missing_ok=True)
        return
    with replacing(file) as partial:
        pq.write_table(index, partial, compression="zstd", use_dictionary=["type"])
