"""A corpus's folder: its manifest, its snapshot, its shards and its history."""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import PARTIAL, delete, write_whole
from nerpipe.storage import locks
from nerpipe.storage.config import FORMAT_VERSION, LOCAL
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest, Snapshot
from nerpipe.storage.store import ShardStore

Stored = TypeVar("Stored")
_MANIFEST, _SNAPSHOT, _RUNS = "manifest.json", "snapshot.json", "runs.json"


@dataclass(frozen=True)
class Corpus:
    name: str
    path: Path
    lock_file: Path

    def writing(self) -> AbstractContextManager[None]:
        return locks.exclusive(
            self.lock_file,
            busy=f"Another run is writing to the corpus {self.name!r}. Wait for it to finish; "
            "`nerpipe status` shows it.",
        )

    @property
    def scratch(self) -> Path:
        """A folder that only the holder of the corpus's lock may use. Every clean-up empties it."""
        return self.path / "scratch"

    @property
    def downloads(self) -> Path:
        """The folder that keeps whole or partial downloads of web URLs until they are read."""
        return self.path / "downloads"

    def derived(self, name: str) -> Path:
        """The folder of a catalogue, or of a snapshot's statistics."""
        return self.path / "tables" / name

    def store(self, manifest: Manifest) -> ShardStore:
        if manifest.shards_at == LOCAL:
            return ShardStore(str(self.path / "shards"))
        # The id keeps two workspaces apart if they were given the same bucket.
        return ShardStore(f"{manifest.shards_at.rstrip('/')}/{self.name}-{manifest.id}")

    def manifest(self) -> Manifest:
        manifest = self._load(_MANIFEST, Manifest)
        if manifest is None and (self.path / _SNAPSHOT).exists():
            # Starting with an empty manifest would lose the documents whose source files are gone.
            raise self._damaged(_MANIFEST, "missing")
        return manifest or Manifest()

    def snapshot(self) -> Snapshot | None:
        return self._load(_SNAPSHOT, Snapshot)

    def runs(self) -> list[RunRecord]:
        return self._load(_RUNS, list[RunRecord]) or []

    def past_runs(self) -> list[RunRecord]:
        """Return the recorded runs, and show any that claims to be running as interrupted.

        The caller must hold the corpus's lock, which proves that none of them is still running.
        """
        return [
            replace(run, status="interrupted") if run.status == "running" else run
            for run in self.runs()
        ]

    def save_manifest(self, manifest: Manifest) -> None:
        manifest.format_version = FORMAT_VERSION
        write_whole(self.path / _MANIFEST, msgspec.json.encode(manifest))

    def save_snapshot(self, snapshot: Snapshot) -> None:
        write_whole(self.path / _SNAPSHOT, msgspec.json.encode(snapshot))

    def save_runs(self, runs: list[RunRecord]) -> None:
        write_whole(self.path / _RUNS, msgspec.json.encode(runs))

    def clean_up(self) -> None:
        """Delete the files that neither the manifest nor the snapshot names.

        The caller must hold the corpus's lock. A snapshot changes only under the publishing lock,
        so no build can still be reading the files of an older one.
        """
        manifest, snapshot = self.manifest(), self.snapshot()
        live = [manifest, snapshot.manifest] if snapshot else [manifest]
        tables = {state.catalogue for state in live} | {snapshot and snapshot.statistics}
        unused = [folder for folder in self.path.glob("tables/*") if folder.name not in tables]
        for path in [*unused, self.scratch, *self.path.glob(f".*{PARTIAL}")]:
            delete(path)
        for store in {self.store(state) for state in [*live, Manifest()]}:
            here = [state for state in live if self.store(state) == store]
            store.keep_only(
                {name for state in here for name in state.shard_names()},
                models={model for state in here for model in state.current_models()},
            )

    def _load(self, name: str, shape: type[Stored]) -> Stored | None:
        try:
            return msgspec.json.decode((self.path / name).read_bytes(), type=shape)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise self._damaged(name, f"damaged ({error})") from error

    def _damaged(self, name: str, state: str) -> NerpipeError:
        return NerpipeError(
            f"{self.path / name}: the file is {state}. Restore it from a backup, or delete the "
            f"folder {self.path} and run the corpus again."
        )


class Checkpoints:
    """Saves a manifest as shards finish, spending at most a twentieth of the time on it."""

    def __init__(self, corpus: Corpus, manifest: Manifest) -> None:
        self.corpus, self.manifest, self.due = corpus, manifest, 0.0

    def save_if_due(self) -> None:
        if (started := time.monotonic()) >= self.due:
            self.corpus.save_manifest(self.manifest)
            self.due = started + 20 * (time.monotonic() - started)
