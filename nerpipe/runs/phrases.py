"""Add to, take from and list a corpus's own phrases."""

import logging
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from nerpipe.database.query import fetch, reading
from nerpipe.errors import NerpipeError
from nerpipe.finders.phrases import UNTYPED, phrase_keys
from nerpipe.runs.run import recorded_run
from nerpipe.sources.phrase_lists import Phrase
from nerpipe.storage.locks import BusyError
from nerpipe.storage.phrases import load_phrases, save_phrases
from nerpipe.storage.workspace import Workspace
from nerpipe.text.names import type_of

log = logging.getLogger(__name__)
_MOST_SHOWN = 5


def change_phrases(
    workspace: Workspace, name: str, *, added: list[Phrase], removed: list[str], clear: bool
) -> int:
    """Store the changed list, find its phrases, and publish. Returns how many it has."""
    corpus, file = workspace.known_corpus(name), workspace.phrases_file(name)
    new = _by_key(added)
    with corpus.writing():
        stored = _stored(workspace, name)
        phrases = {} if clear else dict(stored)
        gone = dict(zip(phrase_keys(removed)[0].tolist(), removed, strict=True))
        if unknown := [text for key, text in gone.items() if not phrases.pop(key, None)]:
            log.warning("%r has no such phrase to remove: %s.", name, _some(unknown))
        for key, phrase in new.items():  # A list without types leaves the known ones as they are.
            phrases[key] = phrase._replace(type=phrase.type or phrases.get(key, phrase).type)
        if phrases != stored:
            save_phrases(file, _index(phrases))
        log.info(
            f"{name!r} has {len(phrases):,} phrase(s): {len(phrases.keys() - stored.keys()):,} "
            f"added and {len(stored.keys() - phrases.keys()):,} removed."
        )
        if types := sorted({phrase.type for phrase in new.values() if phrase.type}):
            log.info("The types given are %s.", _some(types))
        if not corpus.manifest().model:
            return len(phrases)
        with recorded_run(workspace, corpus, workspace.corpora()[name], "phrases") as run:
            run.extract()
            run.publish()
    uses = _uses(workspace, name)
    if unused := [phrase.text for key, phrase in new.items() if key not in uses]:
        log.info(f"{len(unused):,} of these are in no document yet: {_some(unused)}.")
    return len(phrases)


def add_terms(workspace: Workspace, name: str, terms: list[str]) -> None:
    """Count accepted terms that no model has found."""
    try:
        change_phrases(
            workspace, name, added=[Phrase(t, None) for t in terms], removed=[], clear=False
        )
    except BusyError:
        log.warning(
            "A run is under way, so these are accepted but not yet counted: %s. Accept them again later.",
            _some(terms),
        )


def list_phrases(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    """With how often the published documents have each, the commonest first."""
    workspace.known_corpus(name)
    uses = _uses(workspace, name)
    rows = [(-uses[key], *phrase) for key, phrase in _stored(workspace, name).items()]
    return [{"phrase": text, "type": type, "freq": -less} for less, text, type in sorted(rows)]


def _stored(workspace: Workspace, name: str) -> dict[int, Phrase]:
    columns = load_phrases(workspace.phrases_file(name)).to_pydict().values()
    return {key: Phrase(text, type or None) for key, text, type in zip(*columns, strict=True)}


def _by_key(phrases: list[Phrase]) -> dict[int, Phrase]:
    """Phrases that differ only in case or spacing are one, spelled as the first is."""
    by_key: dict[int, Phrase] = {}
    keys = phrase_keys([phrase.text for phrase in phrases])[0].tolist()
    if wordless := [phrase.text for key, phrase in zip(keys, phrases, strict=True) if not key]:
        log.warning("Left out what has no letter or digit: %s.", _some(wordless))
    for key, (text, given) in zip(keys, phrases, strict=True):
        type = given and type_of(given)
        first = by_key.setdefault(key, Phrase(text, type))
        if type and type != first.type:
            if first.type:
                raise NerpipeError(
                    f"The phrase {text!r} is given as both {first.type!r} and {type!r}. A phrase "
                    "has one type, so keep one row. Nothing was stored."
                )
            by_key[key] = first._replace(type=type)
    by_key.pop(0, None)
    return by_key


def _index(phrases: dict[int, Phrase]) -> pa.Table:
    texts = [phrase.text for phrase in phrases.values()]
    keys, beginnings = phrase_keys(texts)
    rows = np.full(len(beginnings), -1)
    rows[beginnings.searchsorted(keys)] = np.arange(len(keys))
    listed = {"phrase": texts, "type": [phrase.type or UNTYPED for phrase in phrases.values()]}
    table = pa.table(listed, pa.schema(dict.fromkeys(listed, pa.string())))
    return table.take(pa.array(rows, mask=rows < 0)).add_column(0, "key", pa.array(beginnings))


def _uses(workspace: Workspace, name: str) -> Counter[int]:
    uses: Counter[int] = Counter()
    if workspace.database.exists() and workspace.phrases_file(name).exists():
        with reading(workspace) as connection:
            rows = fetch(connection, "phrase_uses", corpus=name)
        keys = phrase_keys([row["surface"] for row in rows])[0].tolist()
        for key, row in zip(keys, rows, strict=True):
            uses[key] += row["freq"]
    return uses


def _some(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_SHOWN:,} more" if len(texts) > _MOST_SHOWN else ""
    return ", ".join(map(repr, texts[:_MOST_SHOWN])) + more
