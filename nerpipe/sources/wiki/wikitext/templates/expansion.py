"""Find templates, render those that belong in a sentence, and drop the rest unread."""

import re

from nerpipe.sources.wiki.wikitext.gaps import GAP
from nerpipe.sources.wiki.wikitext.templates.call import Call, PageContext, parse_arguments
from nerpipe.sources.wiki.wikitext.templates.table import find_renderer

_MAX_DEPTH = 20
_BRACES = re.compile(r"\{\{(?:[^{}]*+\}\}(?!\})|\{*+)|\}\}+")
_NAME = re.compile(r"[\s\0]*+(?:(?i:subst|safesubst|template):)?([^|:{}]{0,60})(?:[|:]|\Z)")
# An unclosed template is taken to fill its line, and the lines of arguments that follow.
_UNCLOSED = re.compile(r"[^\n}]*+\}?(?:\n[ \t]*+\|[^\n]*+)*+")


def expand_templates(text: str, page: PageContext, depth: int = 0) -> str:
    if "{{" not in text and "}}" not in text:
        return text
    pieces = []
    position = 0
    for start, end in _spans(text):
        if start < position:
            position = max(position, end or 0)
            continue
        pieces.append(text[position:start])
        if end is None:
            unclosed = _UNCLOSED.match(text, start)
            position = unclosed.end() if unclosed else start
            pieces.append(GAP)
        else:
            position = end
            pieces.append(_render(text[start + 2 : end - 2], page, depth) or GAP)
    pieces.append(text[position:])
    return "".join(pieces)


def _spans(text: str) -> list[tuple[int, int | None]]:
    """Pair braces as MediaWiki does, and return each template's (start, end) in order.

    The end is None for a template that is never closed.
    """
    ends: dict[int, int | None] = {}
    open_runs: list[tuple[int, int]] = []
    for braces in _BRACES.finditer(text):
        start, end = braces.span()
        if text[start] == "}":
            while end - start >= 2 and open_runs:
                run_start, count = open_runs.pop()
                used = 3 if min(count, end - start) == 3 else 2
                start, count = start + used, count - used
                ends[run_start + count] = start
                if count >= 2:
                    open_runs.append((run_start, count))
            if end - start >= 2:
                ends[start] = end  # Stray closing braces are dropped like an unknown template.
        elif text[end - 1] == "}":
            ends[start] = end
        else:
            open_runs.append((start, end - start))
    ends.update((start, None) for start, _ in open_runs)
    return sorted(ends.items())


def _render(body: str, page: PageContext, depth: int) -> str:
    head = _NAME.match(body)
    if head is None or depth > _MAX_DEPTH:
        return ""
    name = " ".join(head[1].replace("_", " ").replace(GAP, "").lower().split())
    renderer = find_renderer(name)
    if renderer is None:
        return ""
    arguments = parse_arguments(expand_templates(body[head.end() :], page, depth + 1))
    return renderer(Call(name, arguments, page))
