"""Remove or replace comments, extension tags such as <ref>, HTML, and bold and italic marks."""

import re

from nerpipe.sources.wiki.wikitext.formulas import formula_text, superscript
from nerpipe.sources.wiki.wikitext.gaps import GAP

_FORMULA_TAGS = ("math", "chem", "ce")
_CODE_TAGS = ("source", "syntaxhighlight")
_DROPPED_TAGS = (
    "ref|references|gallery|imagemap|timeline|graph|score|hiero|pre|includeonly|templatedata|"
    "templatestyles|mapframe|maplink|inputbox|categorytree|indicator|section|charinsert|"
    "dynamicpagelist|script|style|rt|rp"
)
_OPAQUE_NAMES = ["nowiki", "poem", *_FORMULA_TAGS, *_CODE_TAGS, *_DROPPED_TAGS.split("|")]
_OPENING = re.compile(rf"<(?:!--|({'|'.join(_OPAQUE_NAMES)})(?=[\s/>])([^<>]*+)>)", re.I | re.A)
_CLOSING = {name: re.compile(rf"</{name}\s*+>", re.I) for name in _OPAQUE_NAMES}
_CLOSING["comment"] = re.compile("-->")
_NEVER_NESTED = ("ref", "math", "gallery")
_UNCLOSED_ENDS = {"ref": "\n", "math": "\n", "comment": "\n", "gallery": "\n\n"}
_LINE_END = re.compile(r"[ \t]*+\n")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'=*_"}

_BLOCK_TAGS = "p|div|blockquote|center|li|ul|ol|dl|dt|dd|hr|h[1-6]|table|caption|tr|td|th"
_INLINE_TAGS = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|noinclude|onlyinclude|"
    "q|rb|rtc|ruby|s|samp|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|translate|tvar"
)
_HTML_TAG = re.compile(
    rf"</?(?:(?P<block>{_BLOCK_TAGS})|(?P<break>br)|{_INLINE_TAGS}|{'|'.join(_OPAQUE_NAMES)})"
    r"(?:[\s/\\.]*+|\s[^<>=]*+=[^<>]*+)>",
    re.IGNORECASE,
)
_SUPERSCRIPT = re.compile(r"<sup>([^<>]{1,12})</sup>", re.IGNORECASE)
_QUOTE_MARKS = re.compile("''+")
_BEHAVIOUR_SWITCH = re.compile(r"__[A-ZÀ-ÞА-Я]++(?:_[A-ZÀ-ÞА-Я]++)*+__|__(?:no)?toc__")


def replace_extension_tags(text: str) -> str:
    """Replace the tags whose content is not wikitext, before later steps mistake it for markup."""
    pieces: list[str] = []
    closing_tags = _ClosingTags(text)
    position = 0
    while opening := _OPENING.search(text, position):
        pieces.append(text[position : opening.start()])
        position = opening.end()
        name, attributes = (opening[1] or "comment").lower(), opening[2] or ""
        if attributes.rstrip().endswith("/"):
            pieces.append(GAP)
        elif not (closing := closing_tags.find(name, position)):
            pieces.append(GAP)
            position = _end_of_unclosed(name, text, position)
        elif name == "comment" and (line_end := _own_line_end(text, opening, closing)):
            position = line_end  # A comment on a line of its own does not end the paragraph.
        else:
            pieces.append(_shown(name, text[position : closing.start()]))
            position = closing.end()
    pieces.append(text[position:])
    return "".join(pieces)


class _ClosingTags:
    """Finds closing tags.

    It remembers each search, so that many unclosed tags don't each cause a scan to the end of the
    page.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._next: dict[str, re.Match[str] | None] = {}

    def find(self, name: str, start: int) -> re.Match[str] | None:
        closing = self._next.get(name)
        if name not in self._next or (closing and closing.start() < start):
            closing = self._next[name] = _CLOSING[name].search(self._text, start)
        if closing and name in _NEVER_NESTED and self._runs_on(name, start, closing.start()):
            return None
        return closing

    def _runs_on(self, name: str, start: int, end: int) -> bool:
        """Whether the closing tag belongs to another element, which opens on a later line."""
        reopened = self._text.find(f"<{name}", start, end)
        return reopened >= 0 and self._text.find("\n", start, reopened) >= 0


def _end_of_unclosed(name: str, text: str, start: int) -> int:
    if name not in _UNCLOSED_ENDS:
        return start
    end = text.find(_UNCLOSED_ENDS[name], start)
    return len(text) if end < 0 else end


def _own_line_end(text: str, opening: re.Match[str], closing: re.Match[str]) -> int | None:
    line_end = _LINE_END.match(text, closing.end())
    return line_end.end() if line_end and text[opening.start() - 1] == "\n" else None


def _verse(content: str) -> str:
    # The content can't hold a closing </poem>, so this recurses only once.
    lines = replace_extension_tags(content).split("\n")
    return "<p>" + "\n".join(line.lstrip(" :") for line in lines) + "</p>"


def _shown(name: str, content: str) -> str:
    if name == "poem":
        return _verse(content)
    if name in _FORMULA_TAGS:
        content = formula_text(content)
    elif name != "nowiki" and (name not in _CODE_TAGS or "\n" in content):
        return GAP
    return content.translate(_ESCAPES) or GAP


def strip_formatting(text: str) -> str:
    # An invisible character keeps a bold "#MeToo" at the start of a line from becoming a list item.
    text = text.replace("\n''", "\n&#x2060;''")
    text = _QUOTE_MARKS.sub(_apostrophes, text)
    text = _SUPERSCRIPT.sub(lambda tag: superscript(tag[1]), text)
    text = _HTML_TAG.sub(_spacing, text)
    return _BEHAVIOUR_SWITCH.sub(GAP, text)


def _apostrophes(marks: re.Match[str]) -> str:
    """Return the literal apostrophes in a run of them.

    Two marks mean italic, three mean bold and five mean both. Any marks left over are apostrophes.
    """
    count = len(marks[0])
    if count == 3 and _is_italic_possessive(marks):
        return "'"
    return "'" if count == 4 else "'" * (count - 5)


def _is_italic_possessive(marks: re.Match[str]) -> bool:
    """Tell `''Orbit'''s` from `'''orbit'''s`."""
    text, start = marks.string, marks.start()
    if not text.startswith(("s ", "s,", "s."), marks.end()):
        return False
    opening = text.rfind("''", max(0, start - 200), start)
    return opening > 0 and text[opening - 1] != "'"


def _spacing(tag: re.Match[str]) -> str:
    if tag["block"]:
        return f"\n\n{GAP}"
    return f"{GAP} " if tag["break"] else ""
