"""One run on one corpus: its lock, its settings, its stages and its record.

A stage imports its machinery only when there is work, so that an idle refresh is quick.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from nerpipe.cluster import Workers
from nerpipe.errors import IncompleteRunError, SourceError
from nerpipe.models.folder import find_model
from nerpipe.pipeline.changes import find_changes, plan_reading
from nerpipe.pipeline.publish import publish
from nerpipe.pipeline.request import Request, apply_request
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.corpus import Corpus
from nerpipe.storage.history import RunRecord, now
from nerpipe.storage.manifest import Extraction
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)
# Raise it when the same model would give other mentions; stored texts are then extracted again.
EXTRACTOR_VERSION = 1
_MOST_ERRORS_SHOWN = 10


class Run:
    def __init__(
        self, workspace: Workspace, corpus: Corpus, config: CorpusConfig, command: str
    ) -> None:
        self.workspace, self.corpus, self.config = workspace, corpus, config
        self.manifest = corpus.manifest()
        self.workers = Workers(config.workers, config.scheduler)
        self._earlier = [
            replace(run, status="interrupted") if run.status == "running" else run
            for run in corpus.runs()
        ]
        self.record = RunRecord(run_id=len(self._earlier) + 1, command=command)
        self.follows_a_crash = bool(self._earlier) and self._earlier[-1].status != "complete"

    def ingest(self) -> None:
        manifest, record = self.manifest, self.record
        changes = find_changes(self.config, manifest)
        for message in changes.unreachable:
            log.warning("%s Documents read from it earlier are kept.", message)
        if changes.ignored and changes.candidates:
            log.warning(
                "Left out %d file(s) of a type that nerpipe doesn't read, such as %s.",
                *(len(changes.ignored), changes.ignored[0]),
            )
        readings = []
        for file, options in changes.candidates.items():
            try:
                if reading := plan_reading(file, options, manifest):
                    readings.append(reading)
                else:
                    changes.unchanged.append(file)
            except SourceError as error:
                record.errors.append(str(error))
        record.errors += filter(None, (manifest.files[file].damage for file in changes.unchanged))
        if not readings:
            manifest.staged = []
            self.corpus.save_manifest(manifest)
            log.info("No new or changed files.")
            return
        from nerpipe.pipeline.ingest import Ingest

        Ingest(self.corpus, manifest, readings, self.config.shard_chars).run(self.workers, record)
        if record.files_read:
            log.info(
                "Read {records_read:,} records from {files_read:,} file(s): {kept:,} kept, "
                "{duplicate:,} duplicate, {superseded:,} superseded, {skipped:,} skipped, "
                "{rejected:,} rejected.".format(**record.counts())
            )
        if record.rejected:
            log.warning('To see why records were rejected: nerpipe sql "FROM rejects"')

    def extract(self) -> None:
        manifest, config, record = self.manifest, self.config, self.record
        model = find_model(config.model)
        record.model = model.id
        if model.language != config.language:
            log.warning(
                "The model %s was trained on language %r and the corpus is in %r, so expect poor "
                "results. Train a model for it, and give it as --model.",
                *(model.id, model.language, config.language),
            )
        done = manifest.extractions.get(model.id)
        if not done or (done.language, done.extractor_version) != (
            config.language,
            EXTRACTOR_VERSION,
        ):
            done = Extraction(language=config.language, extractor_version=EXTRACTOR_VERSION)
            manifest.extractions[model.id] = done
        if (done.covers, manifest.model) == (
            manifest.catalogue,
            model.id,
        ) or not manifest.catalogue:
            return
        from nerpipe.pipeline.extract import extract

        extract(self.corpus, manifest, config, model=model, workers=self.workers, record=record)
        log.info(
            "Extracted {mentions_found:,} mentions from {documents_extracted:,} documents "
            "({words_extracted:,} words).".format(**record.counts())
        )

    def publish(self) -> None:
        self.workers.close()  # Its memory is better spent on DuckDB.
        self.finish()  # So that the database shows this run.
        if self.manifest.catalogue:
            publish(self.workspace, [self.corpus])

    def finish(self) -> None:
        self.record.status = "failed" if self.record.errors else "complete"
        self.record.finished_at = now()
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
            shown.append(f"The run on {self.corpus.name!r} is incomplete. All else is stored.")
        raise IncompleteRunError("\n".join(shown))

    def move_shards(self) -> None:
        moved = replace(self.manifest, shards_at=self.config.shards)
        origin, destination = self.corpus.store(self.manifest), self.corpus.store(moved)
        if origin != destination:
            for name in sorted(self.manifest.shard_names()):
                destination.put(name, origin.get(name))
            self.manifest = moved
        self.corpus.save_manifest(self.manifest)


@contextmanager
def start_run(workspace: Workspace, name: str, request: Request, *, command: str) -> Iterator[Run]:
    """Call the stages inside. Leaving raises IncompleteRunError if a file or a shard failed."""
    corpus = workspace.corpus(name)
    apply_request(name, workspace.corpora().get(name, CorpusConfig()), request)  # Before any write.
    with corpus.writing():
        with workspace.editing_corpora() as corpora:
            config = corpora[name] = apply_request(name, corpora.get(name, CorpusConfig()), request)
        run = Run(workspace, corpus, config, command)
        if run.follows_a_crash:
            corpus.clean_up()  # What the crash left may be what fills the disk.
        run.save()
        try:
            with run.workers:
                run.move_shards()
                yield run
        except Exception as error:
            run.record.errors.append(str(error))
            run.finish()
            raise
        run.finish()
        corpus.clean_up()
    run.raise_errors()
