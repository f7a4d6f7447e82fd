"""The prose of a piece of HTML, with a blank line between paragraphs."""

import re
from html.parser import HTMLParser

from nerpipe.sources.web.markup import is_fragment, unescaped, without_cut_tag

_BLOCK_NAMES = """
    address article blockquote caption center dd details div dl dt figure h1 h2 h3 h4 h5 h6 header
    hr li main ol p pre section summary table td th tr ul
"""
_NOT_ARTICLE_NAMES = """
    aside audio button figcaption footer iframe nav noscript script select style svg template title
    video
"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_NOT_ARTICLE = frozenset(_NOT_ARTICLE_NAMES.split())
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def fragment_text(html: str) -> str:
    """Return all the prose of an article's body, assuming that it holds no menus or adverts."""
    # Only elements that have a closing tag are left out. One that is never closed would take the
    # rest of the article with it.
    closed = {name.lower() for name in re.findall(r"</(\w+)", html)}
    parser = _Paragraphs(leave_out=_NOT_ARTICLE & closed, has_paragraph_tags="p" in closed)
    parser.feed(html)
    parser.close()
    lines = (line.strip() for line in re.sub(" +", " ", "".join(parser.parts)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def plain_title(title: str) -> str:
    title = without_cut_tag(unescaped(title))
    return " ".join(fragment_text(title).split()) if is_fragment(title) else title


class _Paragraphs(HTMLParser):
    def __init__(self, *, leave_out: frozenset[str], has_paragraph_tags: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._inside: list[str] = []
        self._leave_out = leave_out
        self._has_paragraph_tags = has_paragraph_tags

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._leave_out:
            self._inside.append(tag)
        elif tag in _BLOCKS:
            self.parts.append("\n\n")
        elif tag == "br":
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._inside:
            del self._inside[self._inside.index(tag) :]
        elif tag in _BLOCKS:
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._inside:
            # Blogs store bodies that have only inline tags, with blank lines between paragraphs. So
            # if there are no <p> tags, a blank line starts a new paragraph.
            paragraphs = [data] if self._has_paragraph_tags else _BLANK_LINE.split(data)
            self.parts.append("\n\n".join(_SPACES.sub(" ", part) for part in paragraphs))
