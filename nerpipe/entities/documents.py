"""For each name in a document, find the longer names there that it may be short for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nerpipe.entities.names import Name, Shortening, read_name
from nerpipe.text.names import PERSON, PLACE

# A headline or a caption may use a surname this many characters before the text gives the full name.
_HEADLINE_CHARS = 300
_LATE_CHARS, _MANY_USES = 3000, 25
# Each use of a longer name counts for this much, depending on how the short form is made from it.
_WEIGHTS: dict[Shortening, float] = {
    "surname": 1,
    "first name": 0.15,
    "acronym": 1,
    "part": 1,
    "first words": 0.5,
}
_FIRST_INTRODUCED = 3
"""The longer name that a document gives first is credited with this many extra uses."""
_DEFINED = 1000
"""The weight of a longer name that defines an acronym, with one of the two in brackets."""
# A tag is the party and seat after a politician's name, as in "Ada Quill (D-Ohio)". It doesn't
# count as a name.
_TAG = re.compile(r"[A-Z]-[A-Z][\w.]*(?: [A-Z]\w*)?")
_TAG_OPENING = re.compile(r"(?:, | \()[A-Z]-")
_BRACKET = re.compile(r"""\s?\(["“]?$""")
_LONGEST_DEFINITION = 120


class Written(NamedTuple):
    """All of a document's uses of one normal form as one type of name."""

    concept_id: int
    type: str
    surface: str
    uses: int
    outer_uses: int
    """The number of uses that are not inside another name."""
    start: int | None
    """Where the first of the outer uses starts, or None if there are none."""
    ends: list[int]


class Candidate(NamedTuple):
    key: int
    company_key: int | None
    weight: float
    is_introduced: bool
    """Whether the longer name comes before the short one, or within `_HEADLINE_CHARS` after it."""
    is_defined: bool


def document_names(
    text: str, names: list[Written]
) -> Iterator[tuple[Written, Name, list[Candidate]]]:
    read = [(one, read_name(one.surface, one.type)) for one in names if not _is_tag(one, text)]
    longer: dict[int | None, list[tuple[Written, Name, Shortening]]] = defaultdict(list)
    for written, name in read:
        if written.start is not None:
            for short_key, shortening in name.short_forms:
                longer[short_key].append((written, name, shortening))
    by_end = {end: pair for pair in read if pair[0].outer_uses for end in pair[0].ends}
    for written, name in read:
        candidates = [*_definitions(text, written, by_end)] if written.surface.isupper() else []
        if written.start is not None and name.short_key in longer:
            matches = [match for match in longer[name.short_key] if match[1].key != name.key]
            candidates += _candidates(written, matches)
        yield written, name, candidates


def _is_tag(written: Written, text: str) -> bool:
    """Say whether every use of a name is a tag such as "D-Ohio", or the second half of one."""
    size = len(written.surface)
    if written.surface[1:2] == "-" and _TAG.fullmatch(written.surface):
        return written.type == PERSON or all(
            _TAG_OPENING.match(text, end - size - 2) for end in written.ends
        )
    return text[written.ends[0] - size - 1] == "-" and all(
        _TAG_OPENING.match(text, end - size - 4) for end in written.ends
    )


def _candidates(
    short: Written, matches: list[tuple[Written, Name, Shortening]]
) -> Iterator[Candidate]:
    first, start = min((one.start or 0 for one, _, _ in matches), default=0), short.start or 0
    for longer, name, shortening in matches:
        # Initials often match by chance, so an acronym must have the longer name's type.
        if shortening == "acronym" and longer.type != short.type:
            continue
        # "Apple" is not short for "Apple Music" if the document uses it before the longer name.
        if shortening == "first words" and start < (longer.start or 0):
            continue
        if _is_stray(longer, short):
            continue
        uses = longer.outer_uses + _FIRST_INTRODUCED * (longer.start == first)
        is_introduced = (longer.start or 0) < start + _HEADLINE_CHARS
        yield Candidate(
            name.key, name.company_key, uses * _WEIGHTS[shortening], is_introduced, False
        )


def _is_stray(longer: Written, short: Written) -> bool:
    """Say whether a longer name occurs just once, and long after a much-used short one began.

    A text about Plato that lists "Timaeus Plato" once, far down, has not given his full name.
    """
    is_late = (longer.start or 0) > (short.start or 0) + _LATE_CHARS
    return is_late and longer.uses == 1 and short.outer_uses >= _MANY_USES


def _definitions(
    text: str, short: Written, by_end: dict[int, tuple[Written, Name]]
) -> Iterator[Candidate]:
    """Yield the names that the text gives as the meaning of an acronym.

    Either the acronym is in brackets after the name, or the name is in brackets after the acronym.
    """
    for end in short.ends:
        start, nearby = end - len(short.surface), []
        if bracket := _BRACKET.search(text, max(0, start - 3), start):
            nearby.append(by_end.get(bracket.start()))
        if text.startswith(" (", end):
            nearby.append(by_end.get(text.find(")", end, end + _LONGEST_DEFINITION)))
        for written, name in filter(None, nearby):
            is_seat = (written.type, short.type) == (PERSON, PLACE)
            if not is_seat and _abbreviates(short.surface, name.spelling, written.type):
                yield Candidate(name.key, name.company_key, _DEFINED, True, True)


def _abbreviates(acronym: str, name: str, type: str) -> bool:
    """Say whether an acronym can stand for a name.

    Its letters must occur in the name in order, and most of them must be among the name's capitals.
    For a person or a name of one word, they must be exactly the name's capitals.
    """
    letters, initials = (re.sub(r"[\W_]", "", acronym), "".join(filter(str.isupper, name)))
    if type == PERSON or len(letters) < 2 or " " not in name:
        return len(letters) > 1 and letters == initials != name
    rest = iter(name.upper())
    is_in_order = all(letter in rest for letter in letters)
    return is_in_order and 2 * sum(letter in initials for letter in letters) > len(letters)
