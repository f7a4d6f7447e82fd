"""Match Wikipedia titles with the phrases that mention them."""

import re

from nerpipe.text.phrases import phrase_key

_QUALIFIER = re.compile(r"(?<=\S) \([^()]+\)$")


def title_key(title: str) -> int:
    """The hash that a title shares with its mentions: "Mercury (planet)" is "mercury"."""
    return phrase_key(_QUALIFIER.sub("", title) if title.endswith(")") else title)
