"""Drop a source, a model's results or a whole corpus."""

import logging
import os
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from fsspec.utils import glob_translate

from nerpipe.errors import NerpipeError, SourceError
from nerpipe.extract.stage import tidy_mentions
from nerpipe.files.atomic import delete
from nerpipe.files.urls import absolute
from nerpipe.ingest.catalogue import update_catalogue
from nerpipe.publish.stage import publish
from nerpipe.runs.run import recorded_run
from nerpipe.sources.discovery import WILDCARD, find_files
from nerpipe.storage.config import CorpusConfig
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


def remove_corpus(workspace: Workspace, name: str) -> None:
    corpus = workspace.known_corpus(name)
    with corpus.writing():
        with workspace.publishing():
            store = corpus.store(corpus.manifest())
            delete(workspace.scratch)
            workspace.scratch.mkdir()
            # One rename removes the folder, so that a kill can't leave half of a corpus behind.
            if corpus.path.exists():
                corpus.path.rename(workspace.scratch / "removed")
        publish(workspace)
        store.keep_only(set(), models=set())
        # The settings go last, so that a removal that was killed can be run again.
        with workspace.editing_corpora() as corpora:
            del corpora[name]
    log.info("Removed the corpus %r.", name)


def remove_model(workspace: Workspace, name: str, model: str) -> None:
    corpus = workspace.known_corpus(name)
    with corpus.writing():
        manifest = corpus.manifest()
        earlier = [known for known in manifest.extractions if known != manifest.model]
        if model not in earlier:
            raise NerpipeError(
                f"The corpus {name!r} has no results of an earlier model {model!r}. Its earlier "
                f"models are: {', '.join(earlier) or 'none'}."
            )
        del manifest.extractions[model]
        corpus.save_manifest(manifest)
        publish(workspace, {corpus: corpus.past_runs()})
        corpus.clean_up()


def remove_sources(workspace: Workspace, name: str, sources: list[str]) -> None:
    corpus = workspace.known_corpus(name)
    with corpus.writing():
        stored = set(corpus.manifest().files)
        try:
            config, files = _without(name, workspace.corpora()[name], stored, sources)
        except NerpipeError:
            if any(run.command == "remove" and not run.finished_at for run in corpus.runs()[-1:]):
                # A removal that was killed may have dropped these sources without publishing.
                publish(workspace, {corpus: corpus.past_runs()})
            raise
        with recorded_run(workspace, corpus, config, "remove") as run:
            manifest, before = run.manifest, run.manifest.documents
            if files:
                update_catalogue(
                    corpus, manifest, removed=sorted(files), shard_chars=config.shard_chars
                )
                tidy_mentions(corpus, manifest, config.shard_chars)
                corpus.save_manifest(manifest)
            # The settings are saved after the catalogue. If the run is killed between the two, the
            # next refresh reads the files again.
            with workspace.editing_corpora() as corpora:
                corpora[name] = config
            gone = before - manifest.documents
            log.info("Removed %d file(s) and %d document(s).", len(files), gone)
            try:
                if manifest.model:
                    run.extract()  # An older version of a document may have come back.
            except NerpipeError as error:
                log.warning("%s The documents are removed all the same.", error)
            run.publish()


def _without(
    name: str, config: CorpusConfig, stored: set[str], sources: list[str]
) -> tuple[CorpusConfig, set[str]]:
    """Return the settings without `sources`, and the `stored` files that must go with them."""
    locations = {absolute(source) for source in sources}
    found = {source: set(_files_of(source)) for source in config.sources}
    # Files on disk count as known too, because a file that can't be read is never stored.
    known, files = stored.union(*found.values()), set()
    paths, remembered = _Paths(known), _Paths(config.sources)
    for location in locations:
        matched = paths.within(location)
        if not matched and location not in config.sources:
            raise NerpipeError(
                f"{location}: the corpus {name!r} has no such source or file. Its sources are: "
                f"{', '.join(config.sources) or 'none'}."
            )
        files |= matched
    gone = {
        source
        for location in locations
        for source in remembered.within(location, literally=paths.has(location))
    }
    remaining = {
        source: options for source, options in config.sources.items() if source not in gone
    }
    still_named = {file for source in remaining for file in found[source]}
    # Dropping a remembered folder or glob spares the files that another source names too.
    if locations <= set(config.sources) and not locations & known:
        files -= still_named
    excluded = sorted({*config.excluded, *(files & still_named)})
    return replace(config, sources=remaining, excluded=excluded), files & stored


class _Paths:
    """Looks up paths by name alone, since the files may be long gone."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.sorted = sorted(paths)

    def has(self, location: str) -> bool:
        return bool(self.within(location, literally=True))

    def within(self, location: str, *, literally: bool = False) -> set[str]:
        """Return the paths that are at or under `location`.

        It is taken as a file or a folder first, and is tried as a glob only if no such one exists.
        """
        folder = location.rstrip("/")
        # These two ranges of the sorted paths hold the path itself and everything under it. NUL
        # sorts before every other character, and "0" comes straight after "/".
        found = self._between(location, f"{location}\0") | self._between(f"{folder}/", f"{folder}0")
        if found or literally or not WILDCARD.search(location) or os.path.lexists(location):
            return found
        # `glob` treats "**" as "*" unless it is a whole part of the path, so do the same here.
        folder = re.sub(r"(?<=[^/*])\*{2,}|\*{2,}(?=[^/*])", "*", folder)
        pattern = re.compile("|".join(map(glob_translate, (folder, f"{folder}/**"))))
        return set(filter(pattern.match, self.sorted))

    def _between(self, low: str, high: str) -> set[str]:
        return set(self.sorted[bisect_left(self.sorted, low) : bisect_left(self.sorted, high)])


def _files_of(source: str) -> list[str]:
    try:
        found = find_files(source)
    except SourceError:
        return []
    return [*found.files, *found.faults]
