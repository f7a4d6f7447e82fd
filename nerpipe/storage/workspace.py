"""The folder that holds settings, corpora, titles and the database."""

import difflib
import os
import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import PARTIAL, delete, write_whole
from nerpipe.storage import locks
from nerpipe.storage.config import (
    FORMAT_VERSION,
    CorpusConfig,
    check_corpus_name,
    config_table,
    parse_config,
)
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.manifest import Snapshot
from nerpipe.storage.reviews import Reviews, load_reviews, save_reviews

if TYPE_CHECKING:
    from nerpipe.text.words import Indices


class Workspace:
    def __init__(self, folder: str | Path | None = None) -> None:
        chosen = folder or os.environ.get("NERPIPE_WORKSPACE") or "workspace"
        self.path = Path(os.path.abspath(os.path.expanduser(chosen)))
        self.config_file = self.path / "nerpipe.toml"
        self.database = self.path / "nerpipe.duckdb"
        self.titles = self.path / "titles"
        self.diagnoses = self.path / "diagnoses"
        self.scratch = self.path / "building"
        """Only the holder of the publishing lock may use this folder. Every publish empties it."""
        if self.path.exists() and not self.path.is_dir():
            raise NerpipeError(f"{self.path}: this is a file. Give --workspace a folder.")
        # DuckDB would read whatever follows a "?" as the parameters of a URL.
        if "?" in str(self.path):
            raise NerpipeError(f"{self.path}: a workspace's path can't hold '?'. Give another.")
        self.corpora()  # This refuses a newer format before anything is touched.

    def corpora(self) -> dict[str, CorpusConfig]:
        table = self._stored_table()
        return {} if table is None else parse_config(table, str(self.config_file))

    def _stored_table(self) -> dict[str, Any] | None:
        if not self.config_file.exists():
            self._refuse_orphans()
            return None
        try:
            return tomllib.loads(self.config_file.read_text("utf-8-sig"))
        except ValueError as error:
            raise NerpipeError(f"{self.config_file}: {error}. Mend the file.") from error

    def _refuse_orphans(self) -> None:
        """Raise an error if corpora are stored but nerpipe.toml is missing.

        Starting with empty settings would drop those corpora from the database.
        """
        names = sorted(file.parent.name for file in self.path.glob("corpora/*/manifest.json"))
        # The file is checked again because a first run may have written it in the meantime.
        if names and not self.config_file.exists():
            tables = " and ".join(f'`[corpora."{name}"]`' for name in names)
            raise NerpipeError(
                f"{self.config_file}: the file is missing, though the workspace has corpora. Restore "
                f"it, or write one with the lines `format_version = {FORMAT_VERSION}` and {tables}, "
                "and then name each corpus's sources and options again."
            )

    @contextmanager
    def editing_corpora(self) -> Iterator[dict[str, CorpusConfig]]:
        """Yield the settings of all corpora, and save any changes that are made to them.

        This creates the workspace if need be. It also marks the workspace with the current format
        version, so that an older release leaves it alone.
        """
        with locks.in_turn(self.path / "locks" / "settings", waiting="Waiting for nerpipe.toml."):
            for left_by_a_kill in self.path.glob(f".{self.config_file.name}.*{PARTIAL}"):
                delete(left_by_a_kill)
            corpora = self.corpora()
            yield corpora
            version = (self._stored_table() or {}).get("format_version")
            if corpora != self.corpora() or version != FORMAT_VERSION:
                write_whole(self.config_file, tomli_w.dumps(config_table(corpora)).encode())

    def require(self) -> None:
        if not self.config_file.exists():
            raise NerpipeError(
                f"{self.path}: there is no workspace here. Give --workspace, or make one with "
                "`nerpipe run SOURCE --corpus NAME`."
            )

    def corpus(self, name: str) -> Corpus:
        check_corpus_name(name)
        return Corpus(name, self.path / "corpora" / name, self.path / "locks" / f"corpus-{name}")

    def known_corpus(self, name: str) -> Corpus:
        self.require()
        names = list(self.corpora())
        if name not in names:
            nearest = difflib.get_close_matches(name, names, n=5, cutoff=0)
            raise NerpipeError(
                f"{self.path} has no corpus {name!r}. "
                + (f"Did you mean: {', '.join(nearest)}? " if nearest else "")
                + f"To make it, run `nerpipe run SOURCE --corpus {name}`."
            )
        return self.corpus(name)

    def snapshots(self) -> dict[Corpus, Snapshot]:
        corpora = map(self.corpus, sorted(self.corpora()))
        return {corpus: snapshot for corpus in corpora if (snapshot := corpus.snapshot())}

    def title_lists(self) -> list[Path]:
        """The files that `nerpipe titles` stored."""
        return sorted(self.titles.glob("*.parquet"))

    def title_keys(self) -> "Indices | None":
        """Return the sorted hashes of the loaded lists' titles, or None if there are no lists."""
        import numpy as np
        import pyarrow.parquet as pq

        if not self.titles.is_dir():
            return None
        with self.publishing():
            tables = [pq.ParquetFile(file).read(["title_key"]) for file in self.title_lists()]
        return np.sort(np.concatenate([table["title_key"] for table in tables])) if tables else None

    def title_files(self) -> list[Path]:
        """Return the loaded title lists, and the files of titles from published dumps.

        The caller must hold the publishing lock.
        """
        return self.title_lists() + [
            corpus.derived(snapshot.manifest.catalogue) / "titles.parquet"
            for corpus, snapshot in self.snapshots().items()
            if snapshot.manifest.catalogue
        ]

    def diagnosis_folders(self) -> list[Path]:
        """Return each diagnosis's newest folder. The caller must hold the publishing lock."""
        return [
            max(runs)
            for name in sorted(self.diagnoses.glob("*"))
            if (runs := [*name.glob("[0-9]*")])
        ]

    def reviews(self, corpus: str) -> Reviews:
        return load_reviews(self._reviews_file(corpus))

    @contextmanager
    def editing_reviews(self, corpus: str) -> Iterator[Reviews]:
        """Yield a corpus's reviews, and save any changes that are made to them.

        This doesn't wait for a publish that is under way. The next publish shows the changes.
        """
        with locks.in_turn(self.path / "locks" / "reviews", waiting="Waiting for another review."):
            reviews = self.reviews(corpus)
            yield reviews
            save_reviews(self._reviews_file(corpus), reviews)

    def phrases_file(self, corpus: str) -> Path:
        """Return the path of a corpus's phrases. Hold the corpus's lock to change the file.

        Like the reviews, the file is kept when its corpus is removed.
        """
        return self.path / "phrases" / f"{check_corpus_name(corpus)}.parquet"

    def _reviews_file(self, corpus: str) -> Path:
        # The file lies outside the corpus's folder, so that people's work survives when the corpus
        # is removed and made again.
        return self.path / "reviews" / f"{check_corpus_name(corpus)}.json"

    def publishing(self) -> AbstractContextManager[None]:
        """Take the publishing lock.

        It is held while the database is built, and while files that a build reads are deleted.
        """
        waiting = "Waiting for another run to finish publishing."
        return locks.in_turn(self.path / "locks" / "publish", waiting=waiting)
