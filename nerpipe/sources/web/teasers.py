"""Texts that a news service has cut short, and the markers that it leaves at their ends."""

import re

from nerpipe.sources.records import Notice

# The marker "… [+1200 chars]" may cut a word in two, but "[…]" always follows a whole word.
_COUNTED = re.compile(r"(?:…|\.\.\.)? ?\[\+?\d+ (?:chars|characters|symbols)\]\s*$")
_BRACKETED = re.compile(r"\[(?:…|\.\.\.|&#8230;|&hellip;)\](?=\s*(?:</p>\s*)?$)")
_ENDINGS = ("]", "</p>")
_TAIL_CHARS = 60


class Teasers:
    """Takes the markers off one file's texts, and counts them."""

    def __init__(self, name: str) -> None:
        self._name, self._count, self._first = name, 0, ""

    def without_marker(self, text: str, position: str, *, is_feed: bool = False) -> str:
        tail = max(0, len(text) - _TAIL_CHARS)
        if not text[tail:].rstrip().endswith(_ENDINGS):
            return text
        if marker := _COUNTED.search(text, tail):
            text = text[: marker.start()]
            if text[-1:].isalnum() or text.endswith(("-", "&", "#")):
                text = text[: max(text.rfind(" "), text.rfind("\n"), text.rfind(">") + 1, 0)]
        elif is_feed and (marker := _BRACKETED.search(text, tail)):
            text = text[: marker.start()] + text[marker.end() :]
        else:
            return text
        self._count, self._first = self._count + 1, self._first or position
        return text.rstrip()

    def notices(self) -> list[Notice]:
        message = (
            f"{self._name}: {self._count:,} text(s) were cut short by their provider, such as "
            f"{self._first}. Only their beginnings are counted. Export the full texts if you can."
        )
        return [Notice(message)] if self._count else []
