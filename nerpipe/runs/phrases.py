"""Add, remove and list a corpus's own phrases."""

import logging
from collections import Counter
from typing import Any

from nerpipe.database.query import fetch, reading
from nerpipe.finders.phrases import phrase_keys
from nerpipe.runs.phrase_store import by_key, some_of, store_phrases, stored_phrases
from nerpipe.runs.run import recorded_run
from nerpipe.sources.phrase_lists import Phrase
from nerpipe.storage.locks import BusyError
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


def change_phrases(
    workspace: Workspace, name: str, *, added: list[Phrase], removed: list[str], clear: bool
) -> int:
    """Store the changed list, find its phrases in the documents, and publish.

    Returns the number of phrases that the list then has.
    """
    corpus = workspace.known_corpus(name)
    new = by_key(added)
    with corpus.writing():
        stored = stored_phrases(workspace, name)
        phrases = {} if clear else dict(stored)
        gone = dict(zip(phrase_keys(removed)[0].tolist(), removed, strict=True))
        if unknown := [text for key, text in gone.items() if not phrases.pop(key, None)]:
            log.warning("%r has no such phrase to remove: %s.", name, some_of(unknown))
        # A phrase that is added again without a type keeps the type that it had.
        for key, phrase in new.items():
            phrases[key] = phrase._replace(type=phrase.type or phrases.get(key, phrase).type)
        if phrases != stored:
            store_phrases(workspace, name, phrases)
        log.info(
            f"{name!r} has {len(phrases):,} phrase(s): {len(phrases.keys() - stored.keys()):,} "
            f"added and {len(stored.keys() - phrases.keys()):,} removed."
        )
        if types := sorted({phrase.type for phrase in new.values() if phrase.type}):
            log.info("The types given are %s.", some_of(types))
        if not corpus.manifest().model:
            return len(phrases)
        with recorded_run(workspace, corpus, workspace.corpora()[name], "phrases") as run:
            run.extract()
            run.publish()
    uses = _uses(workspace, name)
    if unused := [phrase.text for key, phrase in new.items() if key not in uses]:
        log.info(f"{len(unused):,} of these are in no document yet: {some_of(unused)}.")
    return len(phrases)


def add_terms(workspace: Workspace, name: str, terms: list[str]) -> None:
    """Add accepted terms that no model has found to the phrases, so that they are counted."""
    try:
        change_phrases(
            workspace, name, added=[Phrase(t, None) for t in terms], removed=[], clear=False
        )
    except BusyError:
        log.warning(
            "A run is under way, so these are accepted but not yet counted: %s. Accept them again later.",
            some_of(terms),
        )


def list_phrases(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    """List the phrases with their frequencies in the published documents, the commonest first."""
    workspace.known_corpus(name)
    uses = _uses(workspace, name)
    rows = [(-uses[key], *phrase) for key, phrase in stored_phrases(workspace, name).items()]
    return [{"phrase": text, "type": type, "freq": -less} for less, text, type in sorted(rows)]


def _uses(workspace: Workspace, name: str) -> Counter[int]:
    uses: Counter[int] = Counter()
    if workspace.database.exists() and workspace.phrases_file(name).exists():
        with reading(workspace) as connection:
            rows = fetch(connection, "phrase_uses", corpus=name)
        keys = phrase_keys([row["surface"] for row in rows])[0].tolist()
        for key, row in zip(keys, rows, strict=True):
            uses[key] += row["freq"]
    return uses
