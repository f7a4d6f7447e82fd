"""What the inflected forms of a term have in common, in French, Spanish, German and Dutch.

Rules guess a word's stem, and wordfreq's word list chooses among the guesses. A stem only groups the
forms that a corpus has. It is never shown, so it needn't be a word.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from nerpipe.text.grammars import GRAMMARS

Rules = list[tuple[str, str]]


def _rules(text: str) -> Rules:
    """Parse rules such as "aux>al s>" into endings and their replacements, best first."""
    return [(rule.partition(">")[0], rule.partition(">")[2]) for rule in text.split()]


_GERMAN_ER_PLURALS = """
    ämter:amt bänder:band bilder:bild blätter:blatt bücher:buch dächer:dach felder:feld gelder:geld
    glieder:glied gläser:glas güter:gut häuser:haus hölzer:holz kinder:kind körner:korn kräuter:kraut
    länder:land lichter:licht löcher:loch männer:mann räder:rad ränder:rand rinder:rind wälder:wald
    wörter:wort völker:volk
""".replace(":", ">")
_NUMBER = {
    "fr": _rules("eaux>eau travaux>travail aux>al aux>au eux>eu oux>ou s>"),
    "de": _rules(
        f"{_GERMAN_ER_PLURALS} innen>in nisse>nis en>e ln>l rn>r en> s> es> e> ien>ium en>um en>a"
    ),
    "nl": _rules("heden>heid steden>stad schepen>schip 's> ieën>ie iën>ie s> en> en>e eren>"),
}
_AGREEMENT = {
    "fr": _rules("euse>eux trice>teur ive>if ère>er elle>el enne>en onne>on ète>et guë>gu e>"),
    "de": _rules("en> er> es> em> e>"),
    "nl": _rules("ële>eel e>"),
}
_NO_PLURALS = {
    "fr": "bras cas corps cours dos fils fois fonds frais mois pas pays poids pouls sens temps tiers",
    "de": "eisen essen gas kosten laden leben reis rennen sein wagen wissen zeichen",
    "nl": "basis brons eten jongen kans keten leven lens mens pers plaats regen teken wagen wapen",
}
_UMLAUTS = str.maketrans("äöü", "aou")
_FEMININE = re.compile(r"(ung|heit|keit|schaft|ion|tät|ik|ur|enz|anz|e|kraft|zeit|arbeit)$")
_WORD = re.compile(r"(?:\w|'(?=s\b))+'?")
_SHORTEST_STEM, _SHORTEST_COMPOUND = 3, 9
_RARITY = 30  # A dictionary form is at most this many times rarer than an inflected one.


class Base(NamedTuple):
    key: str
    distance: int
    """How far the form is from the dictionary form, which has the least distance for its key."""


def base_of(form: str, language: str) -> Base | None:
    """Return the key that a normal form shares with its other inflections, and its distance.

    The result is None if the form has no words or the language has no rules here.
    """
    words = _WORD.findall(form) if language in (*_NUMBER, "es") else []
    if not words:
        return None
    grammar, keys, distance = GRAMMARS[language], [], 0
    is_link = [word in grammar.articles or word in (grammar.links or ()) for word in words]
    for index, word in enumerate(words):
        beside = index - 1 if grammar.is_head_first else index + 1
        if is_link[index]:  # "Taux de mortalité" is not "taux de la mortalité".
            keys.append(word)
        elif not 0 <= beside < len(words) or is_link[beside] or not word.islower():
            keys.append(singular(word, language))
            distance += 5 * (len(word) - len(keys[-1]) + (word[:3] != keys[-1][:3]))
        else:
            keys.append(_without_agreement(word, language))
            distance += _oddness(word, words[-1]) if language == "de" else 0
    return Base(" ".join(keys), distance)


@lru_cache(maxsize=200_000)
def singular(noun: str, language: str) -> str:
    if not noun.islower():  # The noun is an acronym.
        return noun.removesuffix("'s").removesuffix("s")
    if language == "es":  # The plural may move an accent: "imagen", "imágenes".
        plain = re.sub("\u0301", "", unicodedata.normalize("NFD", noun))
        return re.sub("c$", "z", re.sub(r"(?<=..)[es]+$", "", plain))
    stem = _stem(noun, language, is_noun=True)
    if language == "de" and stem != noun:  # "Kindern" has two endings.
        return singular(stem, language) if len(stem) < len(noun) else stem
    return stem


@lru_cache(maxsize=200_000)
def _without_agreement(adjective: str, language: str) -> str:
    if language == "es":
        return singular(adjective, language).rstrip("ao")
    word = singular(adjective, language) if language == "fr" else adjective
    return _stem(word, language, is_noun=False)


def _oddness(adjective: str, noun: str) -> int:
    """Measure how far a German adjective's ending is from the nominative with no article."""
    order = ("e", "er", "en") if _FEMININE.search(noun) else ("er", "es", "e", "en")
    return next((n for n, ending in enumerate(order) if adjective.endswith(ending)), len(order))


def _stem(word: str, language: str, is_noun: bool) -> str:
    known, rules = _frequencies(language), (_NUMBER if is_noun else _AGREEMENT)[language]
    # A compound inflects as its last part does.
    for cut in range(1 if language == "fr" else max(len(word) - _SHORTEST_STEM, 1)):
        last = word[cut:]
        if is_noun and last in _NO_PLURALS[language].split():
            return word
        own = known.get(last.casefold(), 0)
        for guess in _guesses(last, rules, language):
            if known.get(guess.casefold(), 0) * _RARITY > own:
                return word[:cut] + guess
        if own and len(last) < _SHORTEST_COMPOUND and language != "fr":
            return word
    return next(_guesses(word, rules, language), word)


def _guesses(word: str, rules: Rules, language: str) -> Iterator[str]:
    if language == "nl" and word.endswith(("een", "oen")):  # "Been" and "schoen" have no ending.
        return
    for ending, replacement in rules:
        stem = word.removesuffix(ending)
        if stem == word or len(stem + replacement) < _SHORTEST_STEM or word.endswith(("ss", "nis")):
            continue
        if language == "nl" and ending in ("en", "e") and not replacement:
            yield from _dutch_spellings(stem)
            continue
        if language == "de" and ending == "e" and (at := max(map(stem.rfind, "äöü"))) >= 0:
            # "Kräfte" becomes "Kraft".
            yield stem[:at] + stem[at].translate(_UMLAUTS) + stem[at + 1 :]
        yield stem + replacement


def _dutch_spellings(stem: str) -> Iterator[str]:
    """Yield the ways in which a Dutch stem may be spelt once its ending is gone.

    For example, "boss-en" becomes "bos", "bom-en" becomes "boom", and "golv-en" becomes "golf".
    """
    if stem[-1] == stem[-2]:
        yield stem[:-1]
        return
    stem = stem[:-1] + {"v": "f", "z": "s"}.get(stem[-1], stem[-1])
    if re.search(r"(?<![aeiou])[aeou][^aeiou]$", stem):
        yield stem[:-1] + stem[-2:]
    yield stem


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(language)
