"""Decide when two records are the same document. docs/operations.md gives the rules for users.

sql/ingest/keys.sql gives each record a key, and this module decides the two doubtful cases that
remain. One is an id that appears on different texts, and the other is a file whose text has
changed. When in doubt, both records are kept.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from nerpipe.sources.tables.columns import outlet_in

_WORD, _NUMBER = re.compile(r"\w+"), re.compile(r"\d+")
_RUN_WORDS, _LEAST_SHARED_RUNS, _LEAST_SHARE = 3, 4, 0.5
# This matches UUIDs, hashes and URLs, which two outlets would never share by chance.
_UNIVERSAL_ID = re.compile(
    r"(?i).*(://|^urn:|^tag:|[0-9a-f]{4}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{20})"
)
_APART = "\x1f"


@dataclass(kw_only=True)
class Version:
    key: str
    source: str
    text: str
    title: str | None
    url: str | None
    meta: str
    has_change_time: bool
    has_named_key: bool
    """Whether the user said that the id column is the key."""
    ordinal: int | None
    """This is set only for a record that is being read and whose key is not yet settled."""

    @cached_property
    def host(self) -> str | None:
        return urlsplit(self.url).netloc.lower().removeprefix("www.") if self.url else None

    @cached_property
    def outlet(self) -> str | None:
        return (outlet_in(json.loads(self.meta)) or "").casefold() or None


def are_one_document(id: str, one: Version, other: Version) -> bool:
    """Whether two records that share `id` are one document. The first rule that applies decides."""
    if one.text == other.text or _agree(one.url, other.url) or _UNIVERSAL_ID.match(id):
        return True
    if _differ(one.host, other.host) or _differ(one.outlet, other.outlet):
        return False
    if one.has_named_key or other.has_named_key:
        return True
    if _agree(one.title, other.title) or is_edit(one.text, other.text):
        return True
    if _differ(one.title, other.title) or _differ(one.url, other.url):
        return False
    are_of_a_series = _NUMBER.sub("", one.source) == _NUMBER.sub("", other.source)
    return are_of_a_series or (one.has_change_time and other.has_change_time)


def is_edit(old: str, new: str) -> bool:
    """Whether two texts are alike enough to be versions of each other.

    They are if the longer text contains all the words of the shorter one as an unbroken passage.
    They also are if it has at least half, and at least four, of the shorter one's runs of three
    words. A text of fewer than three words never matches.
    """
    shorter, longer = sorted((_WORD.findall(text.casefold()) for text in (old, new)), key=len)
    if len(shorter) >= _RUN_WORDS and f" {' '.join(shorter)} " in f" {' '.join(longer)} ":
        return True
    runs = _runs(shorter)
    return len(runs & _runs(longer)) >= max(_LEAST_SHARED_RUNS, _LEAST_SHARE * len(runs))


def settle_keys(id: str, versions: Iterable[Version]) -> Iterator[Version]:
    """Yield each version that is being read, with the key of its document or else a new key.

    In `versions` the stored records must come first, starting with the current ones. The first
    version that has a key stands for that document in all comparisons.
    """
    documents: dict[str, Version] = {}
    keys_in_file: dict[str, set[str]] = {}
    for version in versions:
        own = keys_in_file.setdefault(version.source, set())
        if version.ordinal is not None:
            likeliest = sorted(documents, key=lambda key: key not in own)
            same = (key for key in likeliest if are_one_document(id, documents[key], version))
            version.key = next(same, None) or _new_key(id, documents)
            yield version
        documents.setdefault(version.key, version)
        own.add(version.key)


def _new_key(id: str, taken: dict[str, Version]) -> str:
    """Return an unused key for a document with this id.

    The first such document gets the plain key and later ones get a number, so that no stored
    `doc_id` changes.
    """
    keys = [f"id:{id}", *(f"id:{id}{_APART}{number}" for number in range(2, len(taken) + 2))]
    return next(key for key in keys if key not in taken)


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def _agree(one: str | None, other: str | None) -> bool:
    return one is not None and one == other


def _differ(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other
