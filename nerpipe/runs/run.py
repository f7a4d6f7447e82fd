"""One run on one corpus: its lock, its settings, its stages and its record.

Each stage imports its modules only when it has work, so that a refresh with nothing to do is quick.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from msgspec.structs import replace

from nerpipe.cluster import WORKER_DIED, Workers
from nerpipe.errors import IncompleteRunError, NerpipeError, SourceError
from nerpipe.glossary.missed import missed_terms
from nerpipe.ingest.changes import Reading, drop_downloads, find_changes, plan_reading
from nerpipe.publish.stage import publish
from nerpipe.runs.layers import Models, announce, check_language, wanted_models
from nerpipe.runs.request import Request, apply_request, check_request
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Extraction, Layers, fingerprint
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
# Raise this when the same model would give different mentions. Stored texts are then extracted
# again.
EXTRACTOR_VERSION = 2
_MOST_ERRORS_SHOWN = 10
_THREADS_A_GPU = 3


class Run:
    def __init__(
        self, workspace: Workspace, corpus: Corpus, config: CorpusConfig, command: str
    ) -> None:
        self.workspace, self.corpus, self.config = workspace, corpus, config
        self.manifest = corpus.manifest()
        self._earlier = corpus.past_runs()
        self.record = RunRecord(run_id=len(self._earlier) + 1, command=command)
        self.follows_a_crash = bool(self._earlier) and self._earlier[-1].status != "complete"
        isolate = _kills_processes([run for run in self._earlier if run.command == command])
        self.workers = Workers(config.workers, config.scheduler, isolate=isolate)

    def attempt(self, stage: Callable[[], None]) -> None:
        """Run a stage in such a way that it can be tried again if it raises.

        The next try starts from what is stored on disk, and with new workers.
        """
        n_errors = len(self.record.errors)
        try:
            stage()
        except Exception:
            self.workers.close()
            self.manifest = self.corpus.manifest()
            del self.record.errors[n_errors:]
            raise

    def ingest(self) -> None:
        manifest, record = self.manifest, self.record
        changes = find_changes(self.config, manifest)
        for message in changes.rotated:
            log.warning("%s Documents read earlier are kept.", message)
        record.errors += dict.fromkeys(changes.unreachable)
        readings = []
        for file, options in changes.candidates.items():
            try:
                if reading := plan_reading(file, options, manifest, self.corpus.downloads):
                    readings.append(reading)
                else:
                    changes.unchanged.append(file)
            except SourceError as error:
                record.errors.append(str(error))
        record.errors += filter(None, (manifest.files[file].damage for file in changes.unchanged))
        if readings:
            self._read(readings, changes.ignored)
        else:
            manifest.staged = []
            self.corpus.save_manifest(manifest)
            log.info("No new or changed files.")
        # A download that broke off, or that needs another option, is kept for the next run.
        stored = [r.source for r in readings if manifest.files.get(r.source) is r.entry]
        unread = changes.candidates.keys() - {*changes.unchanged, *stored}
        if not changes.unreachable:
            drop_downloads(self.corpus.downloads, keep=unread)

    def _read(self, readings: list[Reading], ignored: list[str]) -> None:
        from nerpipe.ingest.stage import Ingest

        record = self.record
        if ignored:
            log.warning(
                "Left out %d file(s) of a type that nerpipe doesn't read, such as %s.",
                *(len(ignored), ignored[0]),
            )
        stage = Ingest(self.corpus, self.manifest, readings, self.config.shard_chars)
        stage.run(self.workers, record)
        if record.files_read:
            log.info(record.describe_reading())
        if record.rejected:
            log.warning('To see why records were rejected: nerpipe sql "FROM rejects"')

    def extract(self) -> None:
        manifest, config, record = self.manifest, self.config, self.record
        models = wanted_models(self.workspace, self.corpus.name, config)
        model = models.concepts
        record.model = model.id
        announce(models, self.corpus.name, config, manifest)
        if not manifest.catalogue:
            return
        done = Extraction(language=config.language, extractor_version=EXTRACTOR_VERSION)
        done.marked = [] if model.has_ranker else None
        stored = manifest.extractions.get(model.id)
        if stored and (stored.language, stored.extractor_version) == (config.language, 1):
            from nerpipe.extract.upgrade import upgrade_extraction

            upgrade_extraction(self.corpus, manifest, stored)
        if stored and stored.splits_as(done):
            done = stored
        elif manifest.texts:
            first_texts = self.corpus.store(manifest).read_table(manifest.texts[0].name)["text"]
            check_language(first_texts.to_pylist(), self.corpus.name, config.language)
        manifest.extractions[model.id] = done
        if done.layers != models.layers:
            done.layers, done.covers = models.layers, None
        if done.covers != manifest.catalogue or manifest.model != model.id:
            from nerpipe.extract.stage import extract

            first = Models(concepts=model) if model.has_ranker else models
            with self._extracting_workers() as workers:
                extract(
                    self.corpus,
                    manifest,
                    config,
                    model=model.id,
                    finders=first.finders(config),
                    workers=workers,
                    record=record,
                )
            log.info(
                "Extracted {mentions_found:,} {kind} from {documents_extracted:,} documents "
                "({words_extracted:,} words).".format(
                    kind="candidates" if model.has_ranker else "mentions", **record.counts()
                )
                if record.documents_extracted
                else "No document had to be read again."
            )
        if model.has_ranker:
            self._mark_terms(models, done)

    def _extracting_workers(self) -> AbstractContextManager[Workers]:
        """Return the workers for extraction, either one process for each GPU or the CPU workers.

        A GPU's process has several threads, so that some can tokenise while another waits on the
        GPU.
        """
        if self.config.device != "cpu" and not self.workers.are_remote:
            from nerpipe.models.devices import gpu_count

            if count := gpu_count(self.config.device):
                self.workers.close()
                return Workers(count, isolate=self.workers.isolate, threads=_THREADS_A_GPU)
        return nullcontext(self.workers)

    def _mark_terms(self, models: Models, done: Extraction) -> None:
        title_files = [file.name for file in self.workspace.title_lists()]
        state = fingerprint(done.shards, self.manifest.catalogue, title_files)
        if done.marked_from == state and all(
            (shard.layers or Layers()) == done.layers for shard in done.marked or []
        ):
            return
        from nerpipe.extract.mark import mark_terms

        done.marked = mark_terms(
            self.corpus,
            self.manifest,
            self.config,
            folder=models.concepts,
            finders=models.finders(self.config),
            titles=self.workspace.title_keys,
            workers=self.workers,
        )
        done.marked_from = state
        self.corpus.save_manifest(self.manifest)

    def publish(self) -> None:
        if not self.manifest.catalogue:
            return
        self._publish()
        # After a change of model, some accepted terms may no longer be found. They are added to the
        # corpus's phrases, so that they are still counted.
        if self.record.model and (missed := missed_terms(self.workspace, self.corpus.name)):
            from nerpipe.runs.phrase_store import store_terms

            store_terms(self.workspace, self.corpus.name, missed)
            self.extract()
            self._publish()

    def _publish(self) -> None:
        # The new database shows this run as finished. The record on disk says so only once that
        # database is in place.
        runs = [*self._earlier, self.record.finished()]
        publish(self.workspace, {self.corpus: runs}, workers=self.workers)

    def finish(self) -> None:
        self.record = self.record.finished()
        self.save()

    def save(self) -> None:
        self.corpus.save_runs([*self._earlier, self.record])

    def raise_errors(self) -> None:
        if not (errors := self.record.errors):
            return
        shown = errors[:_MOST_ERRORS_SHOWN]
        if len(errors) > len(shown):
            shown.append(f"And {len(errors) - len(shown):,} more: see `nerpipe status`.")
        if self.manifest.documents:
            shown.append(
                "The run is incomplete, but all else is stored. To drop a source, and every document "
                f"that it gave: nerpipe remove FILE --corpus {self.corpus.name}"
            )
        raise IncompleteRunError("\n".join(shown))

    def move_shards(self) -> None:
        moved = replace(self.manifest, shards_at=self.config.shards)
        origin, destination = self.corpus.store(self.manifest), self.corpus.store(moved)
        if origin != destination:
            for name in sorted(self.manifest.shard_names()):
                destination.put(name, origin.get(name))
            if origin.is_remote and self.manifest.shard_names():
                log.info(
                    "%s is left as it is. Delete it once this corpus is published.", origin.root
                )
            self.manifest = moved
        self.corpus.save_manifest(self.manifest)


@contextmanager
def start_run(workspace: Workspace, name: str, request: Request, *, command: str) -> Iterator[Run]:
    """Lock a corpus, apply the request, and yield a run. Call its stages inside the block.

    Leaving the block raises IncompleteRunError if a file or a shard failed.
    """
    corpus = workspace.corpus(name)
    # The request is checked before anything is written.
    check_request(name, workspace.corpora().get(name, CorpusConfig()), request)
    with corpus.writing():
        with workspace.editing_corpora() as corpora:
            config = corpora[name] = apply_request(name, corpora.get(name, CorpusConfig()), request)
        with recorded_run(workspace, corpus, config, command) as run:
            run.move_shards()
            yield run


@contextmanager
def recorded_run(
    workspace: Workspace, corpus: Corpus, config: CorpusConfig, command: str
) -> Iterator[Run]:
    """Record a run in the corpus's history. The caller must hold the corpus's lock."""
    # Editing the settings marks the workspace with the current format version.
    with workspace.editing_corpora():
        run = Run(workspace, corpus, config, command)
    if run.follows_a_crash:
        # Clean up first, since the crash's leftovers may be what fills the disk. An error is
        # ignored, because this may be the run that moves the corpus off an unreachable store.
        with suppress(NerpipeError):
            corpus.clean_up()
    run.save()
    try:
        with run.workers:
            yield run
    except Exception as error:
        run.record.errors.append(str(error))
        # Saving may fail too if the disk is full, but the first error is the one to report.
        with suppress(OSError):
            run.finish()
        raise
    run.finish()
    corpus.clean_up()
    run.raise_errors()


def _kills_processes(runs: list[RunRecord]) -> bool:
    """Whether a shard that is still pending seems to kill the process that works on it."""
    killed_twice = [run.status for run in runs[-2:]] == ["interrupted"] * 2
    return killed_twice or any(WORKER_DIED in error for run in runs[-1:] for error in run.errors)
