"""Drop tables, in wiki markup or in HTML."""

import re

from nerpipe.sources.wiki.wikitext.gaps import GAP

_WIKI_TABLE_EDGE = re.compile(r"\n[ \t:\0]*+(?:<[^<>\n]*+>[ \t]*+)*+(?:(?P<opens>\{\|)|\|\})")
_HTML_TABLE_EDGE = re.compile(r"<(?:(?P<opens>table)|/table)\b[^<>]*+>", re.IGNORECASE)
_END_OF_ROWS = re.compile(r"\n=|\n\n(?![|!<\s])")


def drop_tables(text: str) -> str:
    return _drop(_drop(text, _WIKI_TABLE_EDGE), _HTML_TABLE_EDGE)


def _drop(text: str, edges: re.Pattern[str]) -> str:
    ends: dict[int, int | None] = {}
    open_starts = []
    for edge in edges.finditer(text):
        if edge["opens"]:
            open_starts.append(edge.start())
            ends[edge.start()] = None
        elif open_starts:
            ends[open_starts.pop()] = edge.end()

    pieces = []
    position = 0
    for start, end in ends.items():
        if start >= position:
            pieces.append(text[position:start])
            position = end or _end_of_unclosed(text, start)
    pieces.append(text[position:])
    return f"\n\n{GAP}".join(pieces)


def _end_of_unclosed(text: str, start: int) -> int:
    """Find where the rows stop in a table that is closed by a template, or is never closed."""
    end = _END_OF_ROWS.search(text, start + 1)
    return end.start() if end else len(text)
