"""Load Wikipedia titles into the workspace, from title lists and dumps."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nerpipe.errors import SourceError
from nerpipe.files.atomic import delete, replacing
from nerpipe.files.urls import absolute
from nerpipe.labelling.titles import title_key
from nerpipe.progress import progress_bar
from nerpipe.sources.opening import source_file
from nerpipe.sources.title_lists import read_titles
from nerpipe.storage import schemas
from nerpipe.storage.manifest import fingerprint, new_name
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
_TITLES_AT_ONCE = 200_000


def load_titles(workspace: Workspace, files: list[str], encoding: str | None = None) -> int:
    """Load the titles of some files, and return how many there were.

    Each file replaces any titles that were loaded earlier from a file of the same name.
    """
    total = 0
    for location in map(absolute, files):
        stem = fingerprint(location.rpartition("/")[2])
        stored = workspace.titles / f"{stem}-{new_name()}.parquet"
        count = _store(_tables(location, encoding), stored, location)
        with workspace.publishing(), workspace.editing_corpora():
            for older in set(workspace.titles.glob(f"{stem}-*.parquet")) - {stored}:
                delete(older)
        log.info("Loaded %s titles from %s.", f"{count:,}", location)
        total += count
    return total


def _store(tables: Iterator[pa.Table], file: Path, location: str) -> int:
    table = next(tables, None)
    if table is None:
        raise SourceError(f"{location}: it has no titles. Give a title list or a MediaWiki dump.")
    count = 0
    with (
        replacing(file) as partial,
        pq.ParquetWriter(
            partial, schemas.TITLES, compression="zstd", use_dictionary=False
        ) as writer,
        progress_bar("Loading", unit="titles") as bar,
    ):
        while table is not None:
            writer.write_table(table)
            count += len(table)
            bar.update(len(table))
            table = next(tables, None)
    return count


def _tables(location: str, encoding: str | None) -> Iterator[pa.Table]:
    titles = read_titles(source_file(location), encoding)
    while some := list(islice(titles, _TITLES_AT_ONCE)):
        names = [title.title for title in some]
        columns = [names, [title.target for title in some], list(map(title_key, names))]
        yield pa.table(columns, schema=schemas.TITLES)
