"""The publish stage: snapshot corpora, and renew the database if anything in it has changed."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from nerpipe.cluster import Workers
from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import delete, write_whole
from nerpipe.publish.contents import (
    Contents,
    CorpusContents,
    Marker,
    PublishedCorpus,
    checksum,
    read_marker,
)
from nerpipe.publish.copying import DatabaseCopy
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.locks import BusyError
from nerpipe.storage.manifest import Manifest, Snapshot, fingerprint, new_name
from nerpipe.storage.reviews import Reviews
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
# Raise this when sql/ changes. The statistics and the database are then made again.
SQL_VERSION = 10
_MARKER = "published"


def publish(
    workspace: Workspace,
    locked: Mapping[Corpus, list[RunRecord]] | None = None,
    *,
    workers: Workers | None = None,
    rebuild: bool = False,
) -> None:
    """Take new snapshots of the corpora in `locked`, and bring the database up to date.

    `locked` maps each corpus to its runs, and the caller must hold the locks of those corpora. All
    other corpora appear as they were last published.

    If `workers` are already running, they do the counting and are then closed. With `rebuild`,
    neither the earlier counts nor the earlier database is reused.
    """
    locked = locked or {}
    with DatabaseCopy(workspace.database) as copy:
        fresh = {}
        # The workers are closed straight after counting, to free their memory for DuckDB.
        with workers or Workers() as counters:
            for corpus, runs in locked.items():
                manifest, old = corpus.manifest(), corpus.snapshot()
                if _needs_counting(corpus, manifest, old, rebuild):
                    if not rebuild:
                        copy.begin(corpus.scratch)
                    fresh[corpus] = _new_snapshot(corpus, manifest, old, runs, counters, rebuild)
        with workspace.publishing():
            delete(workspace.scratch)
            for corpus, snapshot in fresh.items():
                corpus.save_snapshot(snapshot)
            _renew_database(workspace, locked, None if rebuild else _marker(workspace), copy)


def _renew_database(
    workspace: Workspace,
    locked: Mapping[Corpus, list[RunRecord]],
    base: Marker | None,
    copy: DatabaseCopy,
) -> None:
    # The reviews are read only once, because people may go on reviewing during the build.
    reviews = _reviews(workspace)
    wanted = _contents(workspace, reviews)
    if base and base.contents == wanted:
        log.info("%s is up to date.", workspace.database)
        return
    from nerpipe.publish.swap import swap_in

    file, marker = workspace.scratch / "new.duckdb", workspace.scratch / _MARKER
    try:
        workspace.scratch.mkdir()
        corpora = [
            PublishedCorpus(
                corpus=corpus,
                manifest=snapshot.manifest,
                statistics=_current_statistics(corpus, snapshot, workspace.scratch),
                runs=locked.get(corpus) or corpus.runs(),
                reviews=reviews[corpus.name],
            )
            for corpus, snapshot in workspace.snapshots().items()
        ]
        built = _build(workspace, file, corpora, wanted, base, copy)
        write_whole(marker, msgspec.json.encode(built))
        delete(workspace.path / _MARKER)
        swap_in(file, workspace.database)
        marker.rename(workspace.path / _MARKER)
    finally:
        delete(workspace.scratch)
    log.info("Published %s.", workspace.database)


def _build(
    workspace: Workspace,
    file: Path,
    corpora: list[PublishedCorpus],
    wanted: Contents,
    base: Marker | None,
    copy: DatabaseCopy,
) -> Marker:
    """Amend a copy of the last database if that can be done, and otherwise build from nothing."""
    from nerpipe.publish.build import Build, TooMuchChangedError

    def build_on(base: Marker | None) -> Marker:
        build = Build(corpora, wanted, base)
        build.run(file, workspace.title_files(), workspace.diagnosis_folders())
        return Marker(contents=wanted, checksum=checksum(file), dead_documents=build.dead_documents)

    if base and base.contents.can_become(wanted):
        if copy.place(file, base.checksum):
            with suppress(TooMuchChangedError):
                return build_on(base)
        for leftover in workspace.scratch.glob(f"{file.name}*"):
            delete(leftover)
    copy.discard()
    return build_on(None)


def publish_corpora(
    workspace: Workspace, names: list[str] | None = None, *, rebuild: bool = False
) -> None:
    """Publish the named corpora or, with no names, every corpus that no run is writing to."""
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
        publish(workspace, locked, rebuild=rebuild)
        for corpus in locked:
            corpus.clean_up()


def upgrade_database(workspace: Workspace) -> None:
    """Rebuild an earlier release's database, as commands need the current tables and macros."""
    marker = _marker(workspace)
    if workspace.database.exists() and (not marker or marker.contents.sql_version < SQL_VERSION):
        publish(workspace)


def is_published(workspace: Workspace, corpus: Corpus) -> bool:
    snapshot, marker = corpus.snapshot(), _marker(workspace)
    return (
        snapshot is not None
        and snapshot.manifest.published_state() == corpus.manifest().published_state()
        and marker is not None
        and marker.contents == _contents(workspace, _reviews(workspace))
    )


def _needs_counting(
    corpus: Corpus, manifest: Manifest, old: Snapshot | None, rebuild: bool
) -> bool:
    if manifest.catalogue is None:
        return False
    if old and old.statistics_version > SQL_VERSION:
        raise NerpipeError(f"{corpus.path}: a newer nerpipe published this. Upgrade nerpipe.")
    return (
        rebuild
        or not old
        or old.statistics_version < SQL_VERSION
        or old.manifest.published_state() != manifest.published_state()
    )


def _new_snapshot(
    corpus: Corpus,
    manifest: Manifest,
    old: Snapshot | None,
    runs: list[RunRecord],
    workers: Workers,
    rebuild: bool,
) -> Snapshot:
    assert manifest.catalogue is not None
    is_sound = old is not None and old.statistics_version == SQL_VERSION and not rebuild
    log.info("Counting the concepts of %r.", corpus.name)
    out = corpus.derived(new_name())
    _count(corpus, manifest, old, is_sound, len(runs), out, corpus.scratch, workers)
    manifest.files, manifest.staged = {}, []
    return Snapshot(
        manifest=manifest,
        statistics=out.name,
        statistics_version=SQL_VERSION,
        titles=_titles_version(corpus.derived(manifest.catalogue) / "titles.parquet"),
    )


def _titles_version(file: Path) -> str:
    import pyarrow.parquet as pq

    return checksum(file) if pq.read_metadata(file).num_rows else ""


def _current_statistics(corpus: Corpus, snapshot: Snapshot, scratch: Path) -> Path:
    """Return the folder of a snapshot's statistics.

    If an earlier release made them, they are counted again into `scratch`. The new ones are not
    kept, because another run may hold the corpus's lock.
    """
    if snapshot.statistics_version >= SQL_VERSION:
        return corpus.derived(snapshot.statistics)
    log.info("Counting %r again after an upgrade. `nerpipe publish` does it for good.", corpus.name)
    out = scratch / new_name()
    _count(corpus, snapshot.manifest, snapshot, False, len(corpus.runs()), out, scratch, Workers())
    return out


def _count(
    corpus: Corpus,
    manifest: Manifest,
    old: Snapshot | None,
    is_sound: bool,
    run_id: int,
    out: Path,
    scratch: Path,
    workers: Workers,
) -> None:
    from nerpipe.publish.statistics import LastStatistics, compute_statistics

    last = None
    if old:
        folder, store = corpus.derived(old.statistics), corpus.store(old.manifest)
        last = LastStatistics(folder=folder, store=store, has_sound_counts=is_sound)
    compute_statistics(
        corpus, manifest, run_id=run_id, out=out, scratch=scratch, last=last, workers=workers
    )


def _reviews(workspace: Workspace) -> dict[str, Reviews]:
    return {corpus.name: workspace.reviews(corpus.name) for corpus in workspace.snapshots()}


def _contents(workspace: Workspace, reviews: dict[str, Reviews]) -> Contents:
    snapshots = workspace.snapshots()
    return Contents(
        sql_version=SQL_VERSION,
        titles=[file.name for file in workspace.title_lists()]
        + [snapshot.titles for snapshot in snapshots.values() if snapshot.titles],
        diagnoses=[folder.name for folder in workspace.diagnosis_folders()],
        corpora={
            corpus.name: CorpusContents(
                statistics=snapshot.statistics,
                reviews=fingerprint(reviews[corpus.name]),
                edits=fingerprint(reviews[corpus.name].regroupings()),
                model=snapshot.manifest.model,
                other_models=sorted(
                    snapshot.manifest.extractions.keys() - {snapshot.manifest.model}
                ),
            )
            for corpus, snapshot in snapshots.items()
        },
    )


def _marker(workspace: Workspace) -> Marker | None:
    return read_marker(workspace.path / _MARKER) if workspace.database.exists() else None
