"""Telling HTML from plain text that merely holds `<` or `>`, or talks about tags."""

import html
import re
from collections import Counter
from html.entities import html5

_ELEMENTS = """
    a abbr article aside b big blockquote body br caption center cite code dd del div dl dt em
    figcaption figure font footer h1 h2 h3 h4 h5 h6 head header hr html i iframe img ins li link
    main mark meta nav noscript ol p picture pre q s script section small source span strike strong
    style sub sup table tbody td tfoot th thead time title tr u ul video
"""
_NEEDS_NO_END = {"br", "hr", "img", "link", "meta", "source", "p", "li", "dd", "dt", "td", "tr"}
# The first attribute must have the form name=value, so that `a <b and c> d` is not taken for a tag.
_TAG = re.compile(
    rf"<(/?)({'|'.join(_ELEMENTS.split())})(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>", re.IGNORECASE
)
_PROLOGUE = r"\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+"
_PAGE_START = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_MAX_CHARS_PER_TAG = 1000
_CUT_TAG = re.compile(rf"""</?(?:{"|".join(_ELEMENTS.split())})\s+[\w:-]+\s*=[^<>]*\Z""", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,31}));")
_MOST_ESCAPES = 3


def unescaped(text: str) -> str:
    """Decode the text's character references, even if they were escaped twice.

    Only references that end in a semicolon are decoded. By itself, html.unescape would turn
    "&copy=1" in an address into "©=1".
    """
    for _ in range(_MOST_ESCAPES):
        plain = _ENTITY.sub(
            lambda one: one[0] if one[1] and f"{one[1]};" not in html5 else html.unescape(one[0]),
            text,
        )
        if plain == text:
            break
        text = plain
    return text


def without_cut_tag(text: str) -> str:
    """Remove the half of a tag that a text may end in if it was cut to a fixed length."""
    cut = _CUT_TAG.match(text, max(0, text.rfind("<")))
    return text[: cut.start()] if cut else text


def is_page(text: str) -> bool:
    return _PAGE_START.match(text) is not None and _TAG.search(text) is not None


def has_tag(text: str) -> bool:
    return _TAG.search(text) is not None


def is_fragment(text: str) -> bool:
    tags = list(_TAG.finditer(text))
    if not tags:
        return False
    opened = Counter(tag[2].lower() for tag in tags if not tag[1])
    closed = Counter(tag[2].lower() for tag in tags if tag[1])
    starts_with_tag = re.fullmatch(_PROLOGUE, text[: tags[0].start()], re.DOTALL)
    if starts_with_tag and (closed or not _is_mention(tags[0])):
        return True
    # The text is not HTML if it only talks about tags, which tends to leave them unclosed. Nor is
    # it HTML if it is long and has just a stray tag left in it.
    n_in_use = sum(not _is_mention(tag) for tag in tags)
    unpaired = {name for name in {*opened, *closed} - _NEEDS_NO_END if opened[name] != closed[name]}
    is_cut_off = n_in_use == len(tags) and all(opened[name] > closed[name] for name in unpaired)
    if unpaired and (not is_cut_off or unpaired & {"script", "style", "iframe"}):
        return False
    return n_in_use * _MAX_CHARS_PER_TAG >= len(text)


def _is_mention(tag: re.Match[str]) -> bool:
    """Tell whether a tag has no attributes and is used as a word, as in `the <br> tag`."""
    before = tag.string[tag.start() - 1 : tag.start()]
    after = tag.string[tag.end() : tag.end() + 2]
    is_bare = "=" not in tag[0] and not tag[0].endswith("/>")
    return is_bare and before in ("", " ") and re.match(r" [a-z]|[.,]", after) is not None
