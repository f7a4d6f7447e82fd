"""Telling an article's address from the placeholders that stand in URL columns."""

import re

_URL = re.compile(r"(?:https?|ftp)://[^\s/?#]+(?:[/?#]\S*)?", re.IGNORECASE)
_SITE = re.compile(r"\w+://[^/?#]+/?")


def is_web_url(value: str) -> bool:
    return _URL.fullmatch(value) is not None


def is_site_root(url: str) -> bool:
    return _SITE.fullmatch(url) is not None
