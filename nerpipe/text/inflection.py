"""What the inflected forms of a term have in common, in French, Spanish, German and Dutch.

Rules guess a word's dictionary form, and wordfreq's word list says which guess is a word. The result
only groups the forms that a corpus has. It is never shown.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from nerpipe.text.grammars import GRAMMARS

Rules = list[tuple[str, str]]


def _rules(text: str) -> Rules:
    """From "aux>al s>", the endings and what takes their place, in order of preference."""
    return [(rule.partition(">")[0], rule.partition(">")[2]) for rule in text.split()]


_NUMBER = {
    "fr": _rules("eaux>eau travaux>travail aux>al aux>au eux>eu oux>ou s>"),
    "es": _rules("iones>ión ces>z ones>ón s> es> enes>en eses>és"),
    "de": _rules(
        "innen>in nisse>nis nissen>nis nisses>nis n> en> s> es> e> ern> er> ien>ium en>um en>a"
    ),
    "nl": _rules("heden>heid 's> ieën>ie iën>ie s> en> n> eren>"),
}
_AGREEMENT = {
    "fr": _rules("euse>eux trice>teur ive>if ère>er elle>el enne>en onne>on ète>et guë>gu e>"),
    "es": _rules("ora>or a>o"),
    "de": _rules("en> er> es> em> e>"),
    "nl": _rules("ële>eel e>"),
}
_NO_PLURALS = {
    "fr": "bras cas corps cours dos fils fois fonds frais mois pas pays poids pouls sens temps tiers",
    "es": "dos gas mes más país tres",
    "de": "eisen essen gas kosten laden leben reis rennen sein tier wagen wissen zeichen",
    "nl": "basis eten kans keten leven lens mens pers regen teken wapen",
}
_UMLAUTS = str.maketrans("äöü", "aou")
_FEMININE = re.compile(r"(ung|heit|keit|schaft|ion|tät|ik|ur|enz|anz|e|kraft|zeit|arbeit)$")
_SHORTEST_STEM = 3
_RARITY = 30  # A dictionary form is at most this many times rarer than its inflected form.


class Base(NamedTuple):
    key: str
    distance: int
    """Of the forms with one key, the dictionary form has the least."""


def base_of(form: str, language: str) -> Base | None:
    """`form` is a normal form. None for another language."""
    if language not in _NUMBER:
        return None
    grammar, words = GRAMMARS[language], re.findall(r"(?:\w|'(?=s\b))+", form)
    if not words:
        return None
    is_link = [
        word in grammar.links | grammar.articles or f"{word}'" in grammar.links | grammar.articles
        for word in words
    ]
    keys, distance = [], 0
    for index, word in enumerate(words):
        if is_link[index]:
            keys.append(
                "de"
                if word in ("d", "du", "des", "del")
                else ""
                if word in grammar.articles | {"l"}
                else word
            )
            distance += word in grammar.articles
        elif _is_noun(index, is_link, grammar.is_head_first) or not word.islower():
            keys.append(singular(word, language))
            distance += 4 * (keys[-1] != word)
        elif grammar.is_head_first:
            keys.append(_stem(singular(word, language), language, is_noun=False))
        else:
            keys.append(_stem(word, language, is_noun=False))
            distance += _oddness(word, words[-1]) if language == "de" else 0
    return Base(" ".join(filter(None, keys)), distance)


def singular(word: str, language: str) -> str:
    if not word.islower():  # An acronym.
        return word.removesuffix("'s").removesuffix("s")
    return word if word in _NO_PLURALS[language].split() else _stem(word, language, is_noun=True)


def _is_noun(index: int, is_link: list[bool], is_head_first: bool) -> bool:
    """A noun stands at the head's end of the phrase, or of a part between links."""
    beside = index - 1 if is_head_first else index + 1
    return not 0 <= beside < len(is_link) or is_link[beside]


def _oddness(adjective: str, noun: str) -> int:
    """How far a German adjective's ending is from that of the nominative with no article."""
    order = ("e", "er", "en") if _FEMININE.search(noun) else ("er", "es", "e", "en")
    return next(
        (place for place, ending in enumerate(order) if adjective.endswith(ending)), len(order)
    )


@lru_cache(maxsize=200_000)
def _stem(word: str, language: str, is_noun: bool) -> str:
    frequency = _frequencies(language)
    rules = (_NUMBER if is_noun else _AGREEMENT)[language]
    # A compound that the list lacks inflects as its last part does.
    for cut in range(max(len(word) - _SHORTEST_STEM, 1) if language in ("de", "nl") else 1):
        opening, last = word[:cut], word[cut:]
        guesses = [
            one
            for one in _guesses(last, rules, language)
            if frequency(one) * _RARITY > frequency(last)
        ]
        if guesses:
            return opening + max(guesses, key=frequency)
        if frequency(last):
            return word
    return next(_guesses(word, rules, language), word)


def _guesses(word: str, rules: Rules, language: str) -> Iterator[str]:
    for ending, replacement in rules:
        stem = word.removesuffix(ending)
        if (
            stem == word
            or len(stem + replacement) < _SHORTEST_STEM
            or (ending == "s" and stem.endswith("s"))
        ):
            continue
        if language == "nl" and ending in ("en", "e"):
            yield from _dutch_spellings(stem)
            continue
        yield stem + replacement
        if (
            language == "de"
            and ending in ("e", "en", "er", "ern")
            and (at := max(map(stem.rfind, "äöü"))) >= 0
        ):
            yield stem[:at] + stem[at].translate(_UMLAUTS) + stem[at + 1 :]


def _dutch_spellings(stem: str) -> Iterator[str]:
    """A stem with no ending: "boss-en" is "bos", "bom-en" is "boom", and "golv-en" is "golf"."""
    if stem[-1] == stem[-2]:
        yield stem[:-1]
        return
    stem = stem[:-1] + {"v": "f", "z": "s"}.get(stem[-1], stem[-1])
    if re.search(r"(?<![aeiou])[aeou][^aeiou]$", stem):
        yield stem[:-1] + stem[-2:]
    yield stem


@cache
def _frequencies(language: str) -> Callable[[str], float]:
    import wordfreq

    known = wordfreq.get_frequency_dict(language)
    return lambda word: known.get(word.casefold(), 0.0)
