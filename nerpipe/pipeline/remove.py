"""Drop a source, a model's results or a whole corpus."""

import logging
import re
from dataclasses import replace

from fsspec.utils import glob_translate

from nerpipe.errors import NerpipeError, SourceError
from nerpipe.files import delete
from nerpipe.pipeline.catalogue import update_catalogue
from nerpipe.pipeline.extract import tidy_mentions
from nerpipe.pipeline.publish import publish
from nerpipe.pipeline.request import absolute
from nerpipe.pipeline.run import Run
from nerpipe.sources.discovery import find_files
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


def remove_corpus(workspace: Workspace, name: str) -> None:
    corpus = workspace.known_corpus(name)
    with corpus.writing():
        with workspace.publishing():
            store = corpus.store(corpus.manifest())
            doomed = corpus.path.with_name(f".{name}.removed")
            delete(doomed)
            if corpus.path.exists():
                corpus.path.rename(doomed)  # At once, so that a kill leaves no half of a corpus.
            with workspace.editing_corpora() as corpora:
                del corpora[name]
        store.keep_only(set(), models=set())
        delete(doomed)
    log.info("Removed the corpus %r.", name)
    publish(workspace)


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
        publish(workspace, [corpus])
        corpus.clean_up()


def remove_sources(workspace: Workspace, name: str, sources: list[str]) -> None:
    corpus = workspace.known_corpus(name)
    with corpus.writing():
        manifest, config = corpus.manifest(), workspace.corpora()[name]
        locations, files = {absolute(source) for source in sources}, set()
        for location in locations:
            matched = {file for file in manifest.files if _is_within(file, location)}
            if not matched and location not in config.sources:
                raise NerpipeError(
                    f"{location}: the corpus {name!r} has no such source or file. Its sources are: "
                    f"{', '.join(config.sources)}."
                )
            files |= matched
        remaining = {
            source: options
            for source, options in config.sources.items()
            if not any(_is_within(source, location) for location in locations)
        }
        # Dropping a remembered source spares the files that another one names too.
        still_named = {file for source in remaining for file in _files_of(source)}
        if locations <= set(config.sources) and not locations & set(manifest.files):
            files -= still_named
        config = replace(
            config, sources=remaining, excluded=sorted({*config.excluded, *(files & still_named)})
        )
        with workspace.editing_corpora() as corpora:
            corpora[name] = config
        before = manifest.documents
        update_catalogue(corpus, manifest, removed=sorted(files), shard_chars=config.shard_chars)
        tidy_mentions(corpus, manifest, config.shard_chars)
        corpus.save_manifest(manifest)
        log.info("Removed %d file(s) and %d document(s).", len(files), before - manifest.documents)
        run = Run(workspace, corpus, config, "remove")
        with run.workers:
            if manifest.model:
                run.extract()  # An older version of a document may have come back.
            run.publish()
        corpus.clean_up()
    run.raise_errors()


def _is_within(file: str, location: str) -> bool:
    """By name alone, as the file may be long gone. `location` is a file, a folder or a glob."""
    folder = location.rstrip("/")
    if file == location or file.startswith(f"{folder}/"):
        return True
    return any(re.match(glob_translate(pattern), file) for pattern in (folder, f"{folder}/**"))


def _files_of(source: str) -> list[str]:
    try:
        return find_files(source).files
    except SourceError:
        return []
