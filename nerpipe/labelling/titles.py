"""Match Wikipedia titles with the phrases that mention them."""

import re

from nerpipe.text.phrases import phrase_key

_QUALIFIER = re.compile(r"(?<=\S) \([^()]+\)$")


def title_key(title: str) -> int:
    """Return the hash that a title shares with its mentions.

    A qualifier in brackets is dropped, so "Mercury (planet)" has the hash of "mercury".
    """
    return phrase_key(_QUALIFIER.sub("", title) if title.endswith(")") else title)
