"""Find a sentence that defines a term.

Such a sentence opens with the term and continues with a cue, such as "is defined as".
"""

import re
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch


class _Wording(NamedTuple):
    articles: str
    plain_cues: str
    """Cues that only ever introduce a definition."""
    weak_cues: str
    """Cues that may also introduce an opinion, as in "is a major problem"."""
    judgements: str


_WORDINGS = {
    "en": _Wording(
        "a|an|the",
        "(?:is|are|was|can be) defined as|refers? to|denotes?|is the term for|means the",
        "is an?|is the|are the|consists? of",
        "also|very|major|important|key|big|good|great|serious|common|most|main|leading|only|first|best",
    ),
    "fr": _Wording(
        "le|la|les|l['’]|une?",
        "(?:est|était|a été|peut être) définie? (?:comme|par)|se définit|désigne|s['’]entend",
        "est une?|est l[ae]|sont des|consiste (?:à|en)|correspond à",
        "très|important|importante|majeur|majeure|principale?|seule?|premier|première|plus|bon|bonne",
    ),
    "de": _Wording(
        "der|die|das|eine?|unter|als",
        "bezeichnet|versteht man|(?:ist|wird) definiert als",
        "ist eine?|ist (?:der|die|das)|besteht aus",
        "sehr|wichtig\\w*|groß\\w*|gute\\w*|häufig\\w*|einzig\\w*|erste\\w*",
    ),
    "es": _Wording(
        "el|la|los|las|una?",
        "se definen? como|se refiere a|designa|se entiende como",
        "es una?|es (?:el|la)|son (?:los|las)|consiste en",
        "muy|importante|gran|principal|buena?|únic[oa]|primera?|más",
    ),
    "nl": _Wording(
        "de|het|een|onder|met",
        "(?:wordt|is) gedefinieerd als|wordt verstaan|verstaan we|betekent|wordt bedoeld",
        "is een|is (?:de|het)|bestaat uit",
        "zeer|erg|belangrijk\\w*|groot|grote|goede?|enige|eerste|meest",
    ),
}
_ACRONYM = r"\s*(?:\([^()]*\)\s*)?"
# A weak cue doesn't count if one of the `judgements` is among this many words after it.
_JUDGED_WITHIN = 3


class Definition(NamedTuple):
    sentence: str
    source: str


def defining_sentences(
    connection: DuckDBPyConnection, corpus: str, language: str, ids: list[int]
) -> dict[int, Definition]:
    """Return a defining sentence for each term that has one, by group id.

    The result is empty for a language that is not in `_WORDINGS`.
    """
    if not (wording := _WORDINGS.get(language)):
        return {}
    cue = f"(?:{wording.plain_cues}|{wording.weak_cues})"
    opening = re.compile(rf"(?i)(?:{wording.articles})?\s*")
    plain = re.compile(rf"{_ACRONYM}(?:{wording.plain_cues})\b")
    judgement = rf"(?:\w+\W+){{0,{_JUDGED_WITHIN - 1}}}(?:{wording.judgements})\b"
    weak = re.compile(rf"{_ACRONYM}(?:{wording.weak_cues}) (?!{judgement})")
    rows = [
        row
        for row in fetch(connection, "glossary/definitions", corpus=corpus, cue=cue, ids=ids)
        if opening.fullmatch(row["before"]) and row["sentence"].endswith(".")
    ]
    found: dict[int, Definition] = {}
    for pattern in (plain, weak):
        for row in rows:
            if pattern.match(row["after"]):
                found.setdefault(row["group_id"], Definition(row["sentence"], row["source"]))
    return found
