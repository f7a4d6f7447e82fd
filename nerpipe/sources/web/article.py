"""The article text of an HTML page or body, with a blank line between paragraphs."""

import re
from dataclasses import replace
from html.parser import HTMLParser

from nerpipe.sources import limits
from nerpipe.sources.records import Record, Rejected
from nerpipe.sources.tables.dates import unambiguous_day
from nerpipe.sources.web.urls import is_site_root, is_web_url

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
# trafilatura's own names for elements.
_HTML_NAMES = {"head": "h2", "item": "li", "cell": "td", "quote": "blockquote", "lb": "br"}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
# Only dates that the page states, and the same ones whatever today's date is.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2100-01-01"}


def parse_html(record: Record, *, is_page: bool) -> Record | Rejected:
    if not is_page:
        return replace(record, text=fragment_text(record.text))
    if len(record.text) > limits.MAX_PAGE_CHARS:
        return oversize_page(record.position)
    try:
        return _article_of(record)
    except Exception as error:  # One page of a crawl must not fail its neighbours.
        return Rejected(record.position, f"the HTML can't be parsed ({error!r}). Mend the page.")


def oversize_page(position: str) -> Rejected:
    return Rejected(
        position,
        f"the page is larger than the limit of {limits.MAX_PAGE_CHARS:,} characters. "
        "Save its text as a .txt file.",
    )


def fragment_text(html: str) -> str:
    """All the prose of a body that has no menus or adverts to tell it from."""
    # An element that is never closed would take the rest of the article with it.
    closed = {name.lower() for name in re.findall(r"</(\w+)", html)}
    parser = _Paragraphs(leave_out=_NOT_ARTICLE & closed, has_paragraph_tags="p" in closed)
    parser.feed(html)
    parser.close()
    lines = (line.strip() for line in re.sub(" +", " ", "".join(parser.parts)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _article_of(record: Record) -> Record:
    import trafilatura
    from lxml import etree

    tree = trafilatura.load_html(record.text)
    if tree is None:  # Too little markup for trafilatura to take it as a page.
        return replace(record, text=fragment_text(record.text))
    about = trafilatura.extract_metadata(tree, record.url, date_config=dict(_DATE_SEARCH))
    article = trafilatura.bare_extraction(tree, include_comments=False, with_metadata=False)
    text = ""
    if isinstance(article, trafilatura.settings.Document):
        for element in article.body.iter():
            element.tag = _HTML_NAMES.get(element.tag, element.tag)
        text = fragment_text(etree.tostring(article.body, encoding="unicode"))

    # Some sites give their home page as every page's address, which would merge them all.
    stated_url = about.url or ""
    url = stated_url if is_web_url(stated_url) and not is_site_root(stated_url) else None
    described = {"author": about.author, "site": about.sitename}
    return replace(
        record,
        text=text,
        title=record.title or about.title or None,
        url=record.url or url,
        published=record.published or unambiguous_day(about.date or ""),
        meta={name: value for name, value in described.items() if value} | record.meta,
    )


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
            # Blogs store bodies with inline tags only, and blank lines between paragraphs.
            paragraphs = [data] if self._has_paragraph_tags else _BLANK_LINE.split(data)
            self.parts.append("\n\n".join(_SPACES.sub(" ", part) for part in paragraphs))
