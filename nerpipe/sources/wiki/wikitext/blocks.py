"""Split wikitext into headings, paragraphs and list items, and drop the reference sections."""

import html
import re
from collections.abc import Iterator

from nerpipe.sources.wiki.wikitext.gaps import GAP, close_gaps
from nerpipe.sources.wiki.wikitext.languages import AMBIGUOUS_HEADINGS, BACK_MATTER_HEADINGS

_HEADING = re.compile(r"\n(=++)([^\n]*)=[ \t\0]*+(?=\n)")
_HEADING_CONJUNCTION = re.compile(r" (?:and|&|&amp;|et|und|y|e|en|и) |[,/]")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_LIKE = re.compile(r"(?:[^\W\d_]{1,20},? ){5}")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE_BEFORE_STOP = re.compile(r" (?<=[^.] )(?=,(?: |$)|\.(?: [A-Z]|$))")
_LIST_MARKS = "*#:;"
_BLOCK_MARKS = (*_LIST_MARKS, "=", "----", "|", "!")
"""The marks that start a block. "|" and "!" start the rows of a table that a template opened."""
_TEXT = 0
"""The level of a block that is not a heading."""


def drop_back_matter(text: str) -> str:
    """Drop "References", "See also" and the like, with their subsections."""
    pieces = []
    kept_from, dropped_level = 0, 0
    for heading in _HEADING.finditer(text):
        level = len(heading[1])
        if dropped_level and level > dropped_level:
            continue
        if dropped_level:
            kept_from, dropped_level = heading.start(), 0
        if _is_back_matter(heading[2], level):
            pieces.append(text[kept_from : heading.start()])
            dropped_level = level
    if not dropped_level:
        pieces.append(text[kept_from:])
    return "".join(pieces)


def _is_back_matter(heading: str, level: int) -> bool:
    name = heading.strip("= \t\0':").lower()
    if level > 2 and name in AMBIGUOUS_HEADINGS:
        return False
    parts = {part.strip() for part in _HEADING_CONJUNCTION.split(name)} - {""}
    return bool(parts) and parts <= BACK_MATTER_HEADINGS


def paragraphs(text: str) -> Iterator[str]:
    """Yield finished paragraphs. A heading is yielded only if some text is left beneath it."""
    headings: list[tuple[int, str]] = []
    for level, block in _blocks(text):
        paragraph = _finish(block)
        if level != _TEXT:
            headings = [heading for heading in headings if heading[0] < level]
            headings.append((level, paragraph))
        elif _LETTER.search(paragraph):
            yield from (heading for _, heading in headings if heading)
            headings = []
            yield paragraph


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    for line in text.split("\n"):
        content = line.strip(" \t\0")
        # An indented line is code or a diagram, unless it reads like a sentence.
        is_prose = not line.startswith(" ") or _SENTENCE_LIKE.search(content)
        if content and is_prose and not content.startswith(_BLOCK_MARKS):
            lines.append(line)
            continue
        if lines:
            yield _TEXT, " ".join(lines)
            lines = []
        if content.startswith("="):
            level = len(content) - len(content.lstrip("=")) if content.endswith("=") else _TEXT
            yield min(level, 6), content.strip("=").replace("==", "")
        elif content.startswith(";"):
            yield from ((_TEXT, part) for part in content.lstrip(_LIST_MARKS).split(" : ", 1))
        elif content.startswith(("*", "#", ":")):
            yield _TEXT, line.lstrip(_LIST_MARKS + " \t\0")
        elif content.startswith("----"):
            yield _TEXT, content.lstrip("-")
    if lines:
        yield _TEXT, " ".join(lines)


def _finish(block: str) -> str:
    # Entities are decoded last, because until here they keep literal brackets from being read as
    # markup.
    if "&" in block:
        block = _ENTITY.sub(lambda entity: html.unescape(entity[0]), block)
    if not block.isascii():
        block = _INVISIBLE.sub("", block)
    if not block.replace(GAP, "").isprintable():
        block = " ".join(block.split())
    block = close_gaps(block)
    block = " ".join(block.split()) if "  " in block else block.strip()
    return _SPACE_BEFORE_STOP.sub("", block) if " ," in block or " ." in block else block
