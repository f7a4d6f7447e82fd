"""A private DuckDB connection that runs the files in sql/ for the pipeline's own work."""

import glob
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from nerpipe.cluster import usable_cores
from nerpipe.database.interrupts import interruptible
from nerpipe.database.scripts import read_script
from nerpipe.errors import NerpipeError
from nerpipe.storage import schemas
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Manifest, Shard
from nerpipe.storage.store import ShardStore
from nerpipe.text.words import Indices

OFFLINE = {"autoinstall_known_extensions": False}
_MEGABYTES_PER_THREAD = 700


class Engine:
    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.connection, self.scratch = connection, scratch
        """`scratch` is a folder that is deleted when the engine closes."""

    def run(self, script: str, **variables: object) -> duckdb.DuckDBPyConnection:
        """Run sql/SCRIPT.sql.

        The script reads `variables` with getvariable(), so they are never pasted into the SQL text.
        """
        for name, value in variables.items():
            self.connection.execute(f"SET VARIABLE {name} = ?", [value])
        return self.connection.execute(read_script(script))

    def count(self, table: str) -> int:
        return self.connection.table(table).count("*").fetchall()[0][0]

    def view_table(self, view: str, table: pa.Table) -> None:
        self._view(view, self.connection.from_arrow(table))

    def view_files(self, view: str, files: Iterable[Path], schema: pa.Schema | None = None) -> None:
        self._view_parquet(view, [glob.escape(str(file)) for file in files], schema)

    def view_shards(
        self, view: str, store: ShardStore, names: Iterable[str], schema: pa.Schema
    ) -> None:
        if not store.is_remote:
            self.view_files(view, (Path(store.url(name)) for name in names), schema)
            return
        if not self.connection.filesystem_is_registered(store.root.partition(":")[0]):
            self.connection.register_filesystem(store.filesystem)
        self._view_parquet(view, [store.url(name) for name in names], schema)

    def view_mentions(self, view: str, store: ShardStore, shards: list[Shard]) -> None:
        """Make one view of some shards of mentions.

        Shards of format 1 are given the current format's fields, and those that they lack are NULL.
        """
        self.view_shards(view, store, (s.name for s in shards if s.layers), schemas.MENTIONS)
        if older := [shard.name for shard in shards if not shard.layers]:
            self.view_shards(f"{view}_format_1", store, older, schemas.MENTIONS)
            self.view_shards(
                f"{view}_now", store, (s.name for s in shards if s.layers), schemas.MENTIONS
            )
            shape = self.connection.sql(f"SELECT mentions FROM {view}_now").types[0]
            cast = f"SELECT * REPLACE (mentions::{shape} AS mentions) FROM {view}_format_1"
            self._view(view, self.connection.sql(f"FROM {view}_now UNION ALL {cast}"))

    def view_catalogue(self, corpus: Corpus, manifest: Manifest) -> None:
        """View the catalogue as `stored_records`, `stored_rejects` and `stored_titles`."""
        folders = [corpus.derived(manifest.catalogue)] if manifest.catalogue else []
        for name, schema in schemas.CATALOGUE.items():
            files = [folder / f"{name}.parquet" for folder in folders]
            self.view_files(f"stored_{name}", files, schema)

    def view_documents(self, corpus: Corpus, manifest: Manifest) -> None:
        """View the catalogue as `view_catalogue` does, and the corpus's texts as `texts`."""
        self.view_catalogue(corpus, manifest)
        names = (shard.name for shard in manifest.texts)
        self.view_shards("texts", corpus.store(manifest), names, schemas.TEXTS)

    def view_titles(self, files: list[Path]) -> None:
        """View files of Wikipedia titles as `titles`.

        Columns are matched by name, because a catalogue's file has one more than a title list's.
        """
        if not files:
            self.view_table("titles", schemas.TITLES.empty_table())
            return
        paths = [glob.escape(str(file)) for file in files]
        titles = self.connection.read_parquet(paths, hive_partitioning=False, union_by_name=True)
        self._view("titles", titles)

    def save(self, table: str, file: Path) -> None:
        # Most columns hold hashes, so trying to make a dictionary of their values wastes time.
        options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, DICTIONARY_SIZE_LIMIT 0"
        self.connection.execute(f"COPY (FROM {table}) TO ? ({options})", [str(file)])

    def hashes_by_shard(self, query: str, shards: list[Shard]) -> dict[str, Indices]:
        """Group the text hashes that `query` selects by the name of the shard that holds them.

        The query must have the columns `filename` and `text_hash`. A shard that has no row in the
        result is left out.
        """
        grouped = f"SELECT parse_filename(filename), list(text_hash) FROM ({query}) GROUP BY ALL"
        files, lists = self.connection.sql(grouped).to_arrow_table().columns
        by_file = dict(zip(files.to_pylist(), lists, strict=True))
        return {
            shard.name: by_file[file].values.to_numpy()
            for shard in shards
            if (file := shard.name.rpartition("/")[2]) in by_file
        }

    def _view_parquet(self, view: str, paths: list[str], schema: pa.Schema | None) -> None:
        if paths:
            relation = self.connection.read_parquet(paths, hive_partitioning=False, filename=True)
            self._view(view, relation)
        else:
            assert schema is not None
            self.view_table(view, schema.append(pa.field("filename", pa.string())).empty_table())

    def _view(self, view: str, relation: duckdb.DuckDBPyRelation) -> None:
        self.connection.register(view, relation)


@contextmanager
def open_engine(scratch: Path, threads: int | None = None) -> Iterator[Engine]:
    """Open an engine with a memory limit. What doesn't fit spills to a folder under `scratch`."""
    scratch.mkdir(parents=True, exist_ok=True)
    threads = threads or min(usable_cores(), 8)
    with tempfile.TemporaryDirectory(dir=scratch) as spill:
        config: Mapping = OFFLINE | {
            "autoload_known_extensions": False,
            "threads": threads,
            "memory_limit": f"{max(threads, 2) * _MEGABYTES_PER_THREAD}MB",
            "temp_directory": spill,
            "preserve_insertion_order": False,
        }
        try:
            with duckdb.connect(config=dict(config)) as connection, interruptible(connection):
                connection.execute("SET enable_progress_bar = false")
                yield Engine(connection, Path(spill))
        except (
            duckdb.OperationalError,
            duckdb.FatalException,
            duckdb.InvalidInputException,
        ) as error:
            raise NerpipeError(
                f"{str(error).splitlines()[0]} Free some space if the disk is full, or restore the "
                "file if one is damaged, and run again. The published database is unchanged."
            ) from error
