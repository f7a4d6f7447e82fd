"""The publish stage: snapshot corpora, and rebuild the database if anything in it has changed."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import delete, write_whole
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.locks import BusyError
from nerpipe.storage.manifest import Snapshot, fingerprint, new_name
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
# Raise it when sql/ changes; statistics and the database are then made again.
SQL_VERSION = 4
_MARKER = "published"


def publish(workspace: Workspace, locked: Mapping[Corpus, list[RunRecord]] | None = None) -> None:
    """The caller holds the locks of `locked`, given with their runs. Others show as last published."""
    locked = locked or {}
    fresh = {
        corpus: snapshot
        for corpus, runs in locked.items()
        if (snapshot := _new_snapshot(corpus, runs))
    }
    with workspace.publishing():
        delete(workspace.scratch)
        for corpus, snapshot in fresh.items():
            corpus.save_snapshot(snapshot)
        state = _state(workspace)
        if _is_published(workspace, state):
            log.info("%s is up to date.", workspace.database)
            return
        from nerpipe.publish.build import PublishedCorpus, build_database
        from nerpipe.publish.swap import swap_in

        file, marker = workspace.scratch / "new.duckdb", workspace.scratch / _MARKER
        try:
            corpora = [
                PublishedCorpus(
                    corpus=corpus,
                    manifest=snapshot.manifest,
                    statistics=_current_statistics(corpus, snapshot, workspace.scratch),
                    runs=locked.get(corpus) or corpus.runs(),
                    reviews=workspace.reviews(corpus.name),
                )
                for corpus, snapshot in workspace.snapshots().items()
            ]
            build_database(file, corpora, workspace.title_files(), workspace.diagnosis_folders())
            write_whole(marker, state.encode())
            delete(workspace.path / _MARKER)
            swap_in(file, workspace.database)
            marker.rename(workspace.path / _MARKER)
        finally:
            delete(workspace.scratch)
    log.info("Published %s.", workspace.database)


def publish_corpora(workspace: Workspace, names: list[str] | None = None) -> None:
    """With no names, every corpus that no run is writing to."""
    workspace.require()
    with ExitStack() as held:
        locked = {}
        for name in names or workspace.corpora():
            corpus = workspace.known_corpus(name)
            try:
                held.enter_context(corpus.writing())
                locked[corpus] = corpus.past_runs()
            except BusyError:
                if names:
                    raise
                log.info("A run is writing to %r, so it appears as last published.", name)
        publish(workspace, locked)
        for corpus in locked:
            corpus.clean_up()


def is_published(workspace: Workspace, corpus: Corpus) -> bool:
    snapshot = corpus.snapshot()
    return (
        snapshot is not None
        and snapshot.manifest.published_state() == corpus.manifest().published_state()
        and _is_published(workspace, _state(workspace))
    )


def _new_snapshot(corpus: Corpus, runs: list[RunRecord]) -> Snapshot | None:
    manifest, old = corpus.manifest(), corpus.snapshot()
    if manifest.catalogue is None:
        return None
    if old and old.statistics_version > SQL_VERSION:
        raise NerpipeError(f"{corpus.path}: a newer nerpipe published this. Upgrade nerpipe.")
    is_current = old and old.statistics_version == SQL_VERSION
    if old and is_current and old.manifest.published_state() == manifest.published_state():
        return None
    from nerpipe.publish.statistics import compute_statistics

    log.info("Counting the concepts of %r.", corpus.name)
    statistics = new_name()
    compute_statistics(
        corpus,
        manifest,
        run_id=len(runs),
        out=corpus.derived(statistics),
        scratch=corpus.scratch,
        previous=corpus.derived(old.statistics) if old else None,
    )
    manifest.files, manifest.staged = {}, []
    return Snapshot(manifest=manifest, statistics=statistics, statistics_version=SQL_VERSION)


def _current_statistics(corpus: Corpus, snapshot: Snapshot, scratch: Path) -> Path:
    """An earlier release's are counted again, and not kept: another run may hold the corpus."""
    if snapshot.statistics_version >= SQL_VERSION:
        return corpus.derived(snapshot.statistics)
    from nerpipe.publish.statistics import compute_statistics

    log.info("Counting %r again after an upgrade. `nerpipe publish` does it for good.", corpus.name)
    folder = scratch / new_name()
    compute_statistics(
        corpus,
        snapshot.manifest,
        run_id=len(corpus.runs()),
        out=folder,
        scratch=scratch,
        previous=corpus.derived(snapshot.statistics),
    )
    return folder


def _state(workspace: Workspace) -> str:
    snapshots = {
        corpus.name: snapshot.statistics for corpus, snapshot in workspace.snapshots().items()
    }
    files = [file.name for file in workspace.title_files() + workspace.diagnosis_folders()]
    reviews = [workspace.reviews(name) for name in snapshots]
    return fingerprint(SQL_VERSION, snapshots, files, reviews)


def _is_published(workspace: Workspace, state: str) -> bool:
    marker = workspace.path / _MARKER
    return workspace.database.exists() and marker.exists() and marker.read_text() == state
