"""Find broader terms. A term is a kind of what its head names: a wind turbine is a turbine."""

import re
from collections.abc import Iterator

from nerpipe.text.forms import normal_form
from nerpipe.text.grammars import grammar_of
from nerpipe.text.inflection import base_of

_COMPOUNDING = ("de", "nl")
# The fewest letters that each part of a compound word may have.
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 4, 3


def broader_terms(spellings: list[list[str]], language: str) -> list[int | None]:
    """For each term, return the index of its nearest broader term, or None if it has none.

    Each term is given as a list of its spellings, with its own name first.
    """

    def key(form: str) -> str:
        base = base_of(form, language)
        return base.key if base else form

    places: dict[str, int] = {}
    for place, own in enumerate(spellings):
        for spelling in own:
            places.setdefault(key(normal_form(spelling)), place)

    def nearest(place: int, name: str) -> int | None:
        others = (places.get(key(head), place) for head in _heads(normal_form(name), language))
        return next((other for other in others if other != place), None)

    return [nearest(place, own[0]) if own else None for place, own in enumerate(spellings)]


def _heads(form: str, language: str) -> Iterator[str]:
    """Yield the shorter phrases that have the same head as `form`, the longest first."""
    grammar = grammar_of(language)
    words = re.findall(r"\w'(?!s\b)|\S+", form)
    links = [
        n
        for n, word in enumerate(words)
        if n and word in {*(grammar.links or ()), *grammar.articles}
    ]
    if grammar.is_head_first:
        for end in range(len(words) - 1, 0, -1):
            yield " ".join(words[:end]).replace("' ", "'")
        return
    core = words[: links[0]] if links else words
    for start in range(0 if links else 1, len(core)):
        yield " ".join(core[start:])
    if core and language in _COMPOUNDING:
        last = core[-1]
        yield from (last[cut:] for cut in range(_SHORTEST_MODIFIER, len(last) - _SHORTEST_HEAD + 1))
