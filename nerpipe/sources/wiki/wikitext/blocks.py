"""Sections, paragraphs and list items."""

import html
import re
from collections.abc import Iterator

from nerpipe.sources.wiki.wikitext.gaps import GAP, close_gaps
from nerpipe.sources.wiki.wikitext.languages import BACK_MATTER_HEADINGS

_HEADING = re.compile(r"\n(=++)([^\n]*)=[ \t\0]*+(?=\n)")
_HEADING_CONJUNCTION = re.compile(r" (?:and|&|&amp;|et|und|y|e|en|и) |[,/]")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_LIKE = re.compile(r"(?:[^\W\d_]{1,20},? ){5}")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_LIST_MARKS = "*#:;"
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
    # Deeper down, these head prose as often as not: the sources of a river, the notes of a scale.
    if level > 2 and name in ("source", "sources", "note", "notes", "links"):
        return False
    return all(part.strip() in BACK_MATTER_HEADINGS for part in _HEADING_CONJUNCTION.split(name))


def paragraphs(text: str) -> Iterator[str]:
    """Yield finished paragraphs. A heading comes only if some text is left beneath it."""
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
        first = content[:1]
        is_indented = line.startswith(" ")
        is_rule = content.startswith("----")
        if first and first not in "*#:;=|!" and not is_rule:
            if not is_indented or _SENTENCE_LIKE.search(content):  # Else code or a diagram.
                lines.append(line)
                continue
        if lines:
            yield _TEXT, " ".join(lines)
            lines = []
        if first == "=":
            level = len(content) - len(content.lstrip("="))
            yield min(level, 6) if content.endswith("=") else _TEXT, content.strip("=")
        elif first == ";":
            yield from ((_TEXT, part) for part in content.lstrip(_LIST_MARKS).split(" : ", 1))
        elif first and first in _LIST_MARKS:
            yield _TEXT, line.lstrip(_LIST_MARKS + " \t\0")
        elif is_rule:
            yield _TEXT, content.lstrip("-")
    if lines:
        yield _TEXT, " ".join(lines)


def _finish(block: str) -> str:
    # Entities go last: until here they have kept literal brackets from being read as markup.
    if "&" in block:
        block = _ENTITY.sub(lambda entity: html.unescape(entity[0]), block)
    if not block.isascii():
        block = _INVISIBLE.sub("", block)
    if not block.replace(GAP, "").isprintable():
        block = " ".join(block.split())
    block = close_gaps(block)
    return " ".join(block.split()) if "  " in block else block.strip()
