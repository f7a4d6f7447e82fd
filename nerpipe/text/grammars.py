"""The shapes that terms have in each language.

A shape has a letter for each word: N is a noun, P a proper noun, A an adjective, p a preposition
that may link two nouns, and d an article. Each shape has a weight, which reflects how often a
phrase of that shape is a term.
"""

from dataclasses import dataclass, field

NAME_WEIGHT = 0.15
"""The weight of a phrase whose nouns are all proper nouns.

Every other weight is 0.4 or more, so the weight alone shows that a phrase is a name.
"""
HOLDER_WEIGHT = 0.4
"""The weight of a phrase with both a noun and a proper noun. Such a phrase is seldom a term."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Grammar:
    shapes: dict[str, float]
    links: frozenset[str] | None = None
    """The prepositions that p stands for, in lower case. None means every preposition."""
    articles: frozenset[str] = field(default_factory=frozenset)
    is_head_first: bool = False
    """Whether the main noun of a phrase or a hyphenated word is its first rather than its last."""


def _weighted(by_weight: dict[float, str]) -> dict[str, float]:
    return {shape: weight for weight, shapes in by_weight.items() for shape in shapes.split()}


_HEAD_FIRST = _weighted(
    {
        1.0: "N NA",
        0.8: "A NAA NN NpN NpNA",
        0.6: "NApN NAAA NNA NpNAA NApNA NpdN NpdNA",
        0.4: "AN ANA NAN NpNN NpNpN NApdN NAApN",
    }
)
_HEAD_LAST = _weighted(
    {1.0: "N AN", 0.8: "A AAN NN", 0.6: "ANN NNN AAAN", 0.4: "NpN NpAN ANpN NpdN NdN NdAN"}
)
_ENGLISH = _weighted(
    {
        1.0: "N AN NN",
        0.8: "A AAN ANN NNN NAN",
        0.6: "AANN ANNN NNNN AAAN ANAN NANN NNAN",
        0.4: "NpN NpAN NpNN ANpN AAANN AANNN ANNNN NNNNN",
    }
)
GRAMMARS = {
    "en": Grammar(_ENGLISH, _words("of")),
    "fr": Grammar(
        _HEAD_FIRST,
        _words("de d' du des à au aux en par sans sous"),
        _words("le la l' les"),
        is_head_first=True,
    ),
    "es": Grammar(
        _HEAD_FIRST,
        _words("de del a al en por sin con"),
        _words("el la los las"),
        is_head_first=True,
    ),
    "de": Grammar(_HEAD_LAST, _words("von vom für zur zum mit im auf ohne"), _words("der des")),
    "nl": Grammar(_HEAD_LAST, _words("van met voor op zonder"), _words("de het der")),
}
_ROMANCE = ("ca", "gl", "it", "pt", "ro")


def grammar_of(language: str) -> Grammar:
    """Return a language's grammar, or a general one if it has none of its own.

    A Romance language gets the shapes of French and Spanish. Any other language gets shapes in
    which an adjective may stand before or after its noun.
    """
    if language in GRAMMARS:
        return GRAMMARS[language]
    if language in _ROMANCE:
        return Grammar(_HEAD_FIRST, is_head_first=True)
    return Grammar({"NA": 0.8, "NAN": 0.6, "NAA": 0.6} | _HEAD_LAST)
