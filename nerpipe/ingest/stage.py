"""The ingest stage: read new and changed files into shards, then update the catalogue."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from nerpipe.cluster import Job, Workers
from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.ingest.catalogue import update_catalogue
from nerpipe.ingest.changes import Reading
from nerpipe.ingest.shard import ItemBatch, expand, ingest_shard
from nerpipe.progress import progress_bar
from nerpipe.sources.records import Item, Record
from nerpipe.storage.corpus import Checkpoints, Corpus
from nerpipe.storage.history import RunRecord
from nerpipe.storage.manifest import Manifest, StagedShard
from nerpipe.text.forms import stable_hash

log = logging.getLogger(__name__)
# Parsing this many shards takes about as long as starting a cluster.
_FEW_SHARDS = 16
_MOST_NOTICES = 10


class Ingest:
    def __init__(
        self, corpus: Corpus, manifest: Manifest, readings: list[Reading], shard_chars: int
    ) -> None:
        self.corpus, self.manifest, self.shard_chars = corpus, manifest, shard_chars
        self.readings = {reading.id: reading for reading in readings}
        self.store = corpus.store(manifest)
        self.checkpoints = Checkpoints(corpus, manifest)
        self.errors: dict[str, SourceError] = {}
        self.bar = progress_bar("Reading", unit="characters")
        manifest.staged = [
            staged
            for staged in manifest.staged
            if not staged.errors and not self.readings.keys().isdisjoint(staged.items)
        ]
        self.already_staged = defaultdict(list)
        for staged in manifest.staged:
            for reading, covered in staged.items.items():
                self.already_staged[reading].append(covered)

    def run(self, workers: Workers, record: RunRecord) -> None:
        with self.bar:
            for job, outcome in workers.run(self._jobs(), store=self.store, few=_FEW_SHARDS):
                if isinstance(outcome, Exception):
                    for reading in job.subject:
                        self.readings[reading].entry.retry = True
                    record.errors.append(f"{job.name}: {outcome}")
                else:
                    self._stage(*outcome)
        sound = [reading for reading in self.readings.values() if self._is_sound(reading, record)]
        if not sound:
            self.manifest.staged = []
            self.corpus.save_manifest(self.manifest)
            return
        merged = update_catalogue(
            self.corpus,
            self.manifest,
            readings=sound,
            misread=self._misread(sound),
            shard_chars=self.shard_chars,
        )
        record.files_read = len(sound)
        record.take_outcomes(merged.outcomes)
        for notice in merged.notices[:_MOST_NOTICES]:
            log.warning(notice)
        if len(merged.notices) > _MOST_NOTICES:
            log.warning("And %d more warnings.", len(merged.notices) - _MOST_NOTICES)

    def _misread(self, readings: list[Reading]) -> Iterator[tuple[str, int]]:
        """Yield the source and hash of each text that a changed file gives under its old options.

        This applies only where both the file and its options have changed. A stored text with such
        a hash belongs to a record that is still in the file, so the new reading replaces it. Any
        other stored text belongs to a record that has left the file, and it stays in the corpus.
        """
        for reading in readings:
            now, last = reading.entry, self.manifest.files.get(reading.source, reading.entry)
            if now.options != last.options and now.content != last.content:
                with suppress(SourceError):
                    for item in reading.items(last.options):
                        for parsed in expand(item):
                            if isinstance(parsed, Record):
                                yield reading.source, stable_hash(parsed.text)

    def _is_sound(self, reading: Reading, record: RunRecord) -> bool:
        if reading.file_changed():
            log.warning("%s changed while it was read; the next run reads it.", reading.source)
            record.files_pending += 1
            return False
        if error := self.errors.get(reading.id):
            record.errors.append(str(error))
            if not isinstance(error, DamagedSourceError):
                return False
            reading.entry.damage = str(error)
        return True

    def _jobs(self) -> Iterator[Job]:
        for batch in self._batches():
            self.bar.update(batch.chars)
            reading, (start, end) = next(iter(batch.covers.items()))
            name = f"{self.readings[reading].source}, parts {start + 1} to {end}"
            if len(batch.covers) > 1:
                name += f", and the next {len(batch.covers) - 1} file(s)"
            yield Job(name, partial(ingest_shard, batch, self.store), list(batch.covers))

    def _batches(self) -> Iterator[ItemBatch]:
        """Group items into batches. Small files share a batch, and a large file fills many."""
        batch = ItemBatch()
        for reading_id, reading in self.readings.items():
            staged = sorted(self.already_staged[reading_id], reverse=True)
            for number, item in enumerate(self._items(reading)):
                while staged and number >= staged[-1][1]:
                    staged.pop()
                if not staged or number < staged[-1][0]:
                    batch.add(reading_id, number, item)
                elif reading_id not in batch.covers:
                    continue
                else:
                    # This item is already staged. The batch ends here, because it must cover an
                    # unbroken range of each reading.
                    yield batch
                    batch = ItemBatch()
                if batch.chars >= self.shard_chars:
                    yield batch
                    batch = ItemBatch()
        if batch.items:
            yield batch

    def _items(self, reading: Reading) -> Iterator[Item]:
        try:
            yield from reading.items(reading.entry.options)
        except SourceError as error:
            self.errors[reading.id] = error
        except Exception as error:  # A file that trips its reader must not stop the other files.
            self.errors[reading.id] = SourceError(
                f"{reading.source}: reading it failed ({type(error).__name__}: {error}). Check "
                "that it is what its name says, or drop it with `nerpipe remove`."
            )

    def _stage(self, staged: StagedShard, errors: dict[str, SourceError]) -> None:
        self.manifest.staged.append(staged)
        self.errors = errors | self.errors
        self.checkpoints.save_if_due()
