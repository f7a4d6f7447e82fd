"""Read one name without its context, and work out its key and its possible short forms.

The key is a hash that the name shares with its other spellings.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from nerpipe.entities import word_lists
from nerpipe.text.forms import plain_form, stable_hash
from nerpipe.text.names import PERSON, PLACE

Shortening = Literal["surname", "first name", "acronym", "part", "first words"]
ShortForms = tuple[tuple[int, Shortening], ...]
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[&+]")
_POSSESSIVE = re.compile(r"(?<=\w)'[sS]$|(?<=s)'$")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}|\b(?:[^\W\d_]\.)+[^\W\d_]\b")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_OFFICES = ("department", "ministry")
_DOUBLED = re.compile(r"(.)\1+")
_COUNTRY = re.compile(r"(U\.?[SK]\.?|United States) (?=[A-Z])")
_MOST_LETTERS, _LONG_WORD = 7, 8


@dataclass(frozen=True, slots=True)
class Name:
    spelling: str
    """The name as it is written. A person's name loses any title or possessive."""
    key: int
    short_key: int | None
    """The key under which a longer name would list this one among its `short_forms`."""
    short_forms: ShortForms
    is_plainly_short: bool = False
    """True for a lone surname or an acronym. Any other name may just as well be a full one."""
    plain_key: int | None = None
    """The name's key without its middle names, or without the country in "U.S. Senate"."""
    middle: str | None = None
    """The initials of what `plain_key` leaves out."""
    company_key: int | None = None
    """If the name ends in a legal form such as "Company", this is its key with that form kept."""


@lru_cache(maxsize=100_000)
def read_name(surface: str, type: str) -> Name:
    written = plain_form(surface)
    return _person(_POSSESSIVE.sub("", written)) if type == PERSON else _other(written, type)


def _person(written: str) -> Name:
    parts = written.split(" ")
    while len(parts) > 1 and parts[0].rstrip(".").lower() in word_lists.TITLES:
        del parts[0]
    spelling = " ".join(parts)
    words = [*map(_folded, _words(spelling))] or [spelling]
    has_generation = len(words) > 1 and words[-1] in word_lists.GENERATIONS
    own, generation = (words[:-1], words[-1:]) if has_generation else (words, [])
    if len(own) == 1:
        key = _key(PERSON, words)
        regnal: ShortForms = ((_key(PERSON, own), "surname"),) if has_generation else ()
        return Name(spelling, key, key, regnal, is_plainly_short=True)

    short_forms = _short_forms_of_person(own, generation)
    first = _folded(word_lists.FORMAL_NAMES.get(own[0], own[0]))
    # A hyphenated word alone, such as "Ocasio-Cortez", is a name of its own. Its first part is not
    # treated as a first name.
    key = _key(PERSON, [first, *words[1:]] if len(parts) > 1 else words)
    if len(parts) - has_generation < 3:
        return Name(spelling, key, _key(PERSON, words), short_forms, len(parts) == 1)
    surname = [*map(_folded, _words(parts[-1 - has_generation]))]
    middle = "".join(word[0] for word in own[1 : len(own) - len(surname)])
    plain_key = _key(PERSON, [first, *surname, *generation])
    return Name(spelling, key, _key(PERSON, words), short_forms, False, plain_key, middle)


def _short_forms_of_person(words: list[str], generation: list[str]) -> ShortForms:
    """List the keys of the short forms that a person's name may have.

    A middle word may be the surname, as in Spanish. It is less often used alone than the last word,
    though, so it counts as a first name.
    """
    initials = [word[0] for word in words[:-1]]
    endings = [words[start:] for start in range(1, len(words))]
    if len(words) > 2:
        endings += [[*initials, words[-1]], [words[0], *initials[1:], words[-1]]]
    forms: dict[int, Shortening] = {_key(PERSON, [word]): "first name" for word in words[:-1]}
    for ending in endings:
        forms |= dict.fromkeys([_key(PERSON, ending), _key(PERSON, ending + generation)], "surname")
    return tuple(forms.items())


def _other(spelling: str, type: str) -> Name:
    """Read a name that is not a person's.

    Organisations and places share their keys, because one name is often taken for both.
    """
    written = _words(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), spelling))
    words = written[1:] if written[:1] == ["the"] and len(written) > 1 else written or [spelling]
    whole = words
    while type != PLACE and len(words) > 1 and words[-1] in {*word_lists.LEGAL_FORMS, "and"}:
        words = words[:-1]
    company_key = _key("", whole) if words != whole else None
    short_forms: list[tuple[int, Shortening]] = [
        (_key("acronym", [letters]), "acronym") for letters in _initials(words) | _initials(whole)
    ]
    if len(words) > 2 and words[0] in _OFFICES and words[1] == "of":
        words = [*words[2:], words[0]]  # "Department of Justice" is the "Justice Department".
    if type != PLACE:
        short_forms += [(_key("", part), "part") for part in _parts(words)]
        if (
            len(words) > 1
            and words[-1] not in word_lists.PARTS_OF_BODIES
            and words[0] not in word_lists.CHAMBERS
        ):
            short_forms += [(_key("", words[:n]), "first words") for n in range(1, len(words))]
    joined = word_lists.FULL_NAMES.get("".join(words), "".join(words))
    key = _key("", [joined])
    if joined in word_lists.FULL_NAMES.values():
        return Name(spelling, key, None, (), company_key=company_key)
    is_acronym = len(words) == 1 and spelling.isupper() and len(words[0]) <= _MOST_LETTERS
    short_key = _key("acronym", words) if is_acronym else None if type == PLACE else key
    name = Name(spelling, key, short_key, tuple(short_forms), is_acronym, company_key=company_key)
    if type != PLACE and (country := _COUNTRY.match(spelling)):
        plain_key = _other(spelling[country.end() :], type).key
        return replace(name, plain_key=plain_key, middle="".join(filter(str.isupper, country[1])))
    return name


def _initials(words: list[str]) -> set[str]:
    """Return a name's initials both with its small words, as in "DOJ", and without, as in "FBI"."""
    main = [word for word in words if word not in word_lists.LEFT_OUT_OF_ACRONYMS]
    found = {"".join(word[0] for word in some) for some in (words, main)}
    return {letters for letters in found if 2 <= len(letters) <= _MOST_LETTERS}


def _parts(words: list[str]) -> list[list[str]]:
    """List the parts of a name that may stand for all of it.

    Examples are "Harvard" for Harvard University, and "Times" for the New York Times.
    """
    endings = [words[start:] for start in range(1, len(words) - (words[-1] in word_lists.CHAMBERS))]
    if cuts := [n for n, word in enumerate(words) if n and word in word_lists.LEFT_OUT_OF_ACRONYMS]:
        # "Bank of England" is "the Bank", and never "England".
        endings = [*(words[:cut] for cut in cuts), *endings[: cuts[0] - 1]]
    openings = []
    while len(words) > 1 and words[-1] in word_lists.KINDS_OF_BODY:
        words = words[:-1]
        openings.append(words)
    return endings + openings


def _folded(word: str) -> str:
    """Give the transliterations of a long word, such as "Zelensky" and "Zelenskiy", one form."""
    return _DOUBLED.sub(r"\1", word.replace("y", "i")) if len(word) >= _LONG_WORD else word


def _words(spelling: str) -> list[str]:
    if not spelling.isascii():
        spelling = _ACCENT.sub("", unicodedata.normalize("NFD", spelling))
    return ["and" if w == "&" else w.replace("'", "") for w in _WORD.findall(spelling.casefold())]


def _key(kind: str, words: list[str]) -> int:
    """Hash a name's words without spaces, so that "al-Qaeda" and "Al Qaeda" share a key.

    A new entity takes its id from its key, so don't change how keys are made.
    """
    return stable_hash(f"{kind}\0{''.join(words)}")
