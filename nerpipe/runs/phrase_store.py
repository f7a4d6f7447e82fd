"""Read and write a corpus's phrases. Each is stored under a hash of its text, called its key."""

import logging

import numpy as np
import pyarrow as pa

from nerpipe.errors import NerpipeError
from nerpipe.finders.phrases import UNTYPED, phrase_keys
from nerpipe.sources.phrase_lists import Phrase
from nerpipe.storage.phrases import load_phrases, save_phrases
from nerpipe.storage.workspace import Workspace
from nerpipe.text.names import type_of

log = logging.getLogger(__name__)
_MOST_SHOWN = 5


def store_phrases(workspace: Workspace, name: str, phrases: dict[int, Phrase]) -> None:
    save_phrases(workspace.phrases_file(name), _index(phrases))


def store_terms(workspace: Workspace, name: str, terms: list[str]) -> None:
    """Add some phrases that have no type. The caller must hold the corpus's lock."""
    added = by_key([Phrase(term, None) for term in terms])
    store_phrases(workspace, name, added | stored_phrases(workspace, name))
    log.info("No model finds these accepted terms, so they join the phrases: %s.", some_of(terms))


def stored_phrases(workspace: Workspace, name: str) -> dict[int, Phrase]:
    columns = load_phrases(workspace.phrases_file(name)).to_pydict().values()
    return {key: Phrase(text, type or None) for key, text, type in zip(*columns, strict=True)}


def by_key(phrases: list[Phrase]) -> dict[int, Phrase]:
    """Return the phrases by their keys.

    Phrases that differ only in case or spacing become one, which keeps the first one's spelling.
    """
    keyed: dict[int, Phrase] = {}
    keys = phrase_keys([phrase.text for phrase in phrases])[0].tolist()
    if wordless := [phrase.text for key, phrase in zip(keys, phrases, strict=True) if not key]:
        log.warning("Left out what has no letter or digit: %s.", some_of(wordless))
    for key, (text, given) in zip(keys, phrases, strict=True):
        type = given and type_of(given)
        first = keyed.setdefault(key, Phrase(text, type))
        if type and type != first.type:
            if first.type:
                raise NerpipeError(
                    f"The phrase {text!r} is given as both {first.type!r} and {type!r}. A phrase "
                    "has one type, so keep one row. Nothing was stored."
                )
            keyed[key] = first._replace(type=type)
    keyed.pop(0, None)
    return keyed


def _index(phrases: dict[int, Phrase]) -> pa.Table:
    texts = [phrase.text for phrase in phrases.values()]
    keys, beginnings = phrase_keys(texts)
    rows = np.full(len(beginnings), -1)
    rows[beginnings.searchsorted(keys)] = np.arange(len(keys))
    listed = {"phrase": texts, "type": [phrase.type or UNTYPED for phrase in phrases.values()]}
    table = pa.table(listed, pa.schema(dict.fromkeys(listed, pa.string())))
    return table.take(pa.array(rows, mask=rows < 0)).add_column(0, "key", pa.array(beginnings))


def some_of(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_SHOWN:,} more" if len(texts) > _MOST_SHOWN else ""
    return ", ".join(map(repr, texts[:_MOST_SHOWN])) + more
