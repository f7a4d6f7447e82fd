"""Read Factiva's HTML exports, in which an article is a table of coded fields or plain lines."""

import re

from lxml.html import HtmlElement

from nerpipe.sources.news_archives.articles import (
    Article,
    line_of,
    of_class,
    parse_export,
    prose_of,
)
from nerpipe.sources.tables.dates import date_within

_ARTICLE_CLASS = re.compile(r"""class=["']?article [a-z]{2}(?:[a-z]{2})?Article\b""")
_META = {"BY": "author", "SE": "section", "LA": "language", "NS": "subjects", "RE": "regions"}
_CLOCK = re.compile(r"\d\d?:\d\d\b.{0,10}")
_NUMBER = re.compile(r"\w+ (\w{20,})")  # "Document COAST00020240304ek3400001"


def articles_in(page: str) -> list[Article]:
    """Return the page's articles, or an empty list if it is not a Factiva export."""
    if not _ARTICLE_CLASS.search(page):
        return []
    boxes = parse_export(page).xpath(of_class("article"))
    boxes = [box for box in boxes if re.search(r"\b[a-z]{2,4}Article\b", box.get("class"))]
    return [_from_fields(fields) if (fields := _fields(box)) else _from_lines(box) for box in boxes]


def _fields(box: HtmlElement) -> dict[str, list[HtmlElement]]:
    fields: dict[str, list[HtmlElement]] = {}
    for row in box.xpath("(table | table/tbody)/tr[count(td) > 1]"):
        code, *cells = row.findall("td")
        fields.setdefault(line_of([code]), []).extend(cells)
    return fields if fields.keys() & {"HD", "LP", "TD"} else {}


def _from_fields(fields: dict[str, list[HtmlElement]]) -> Article:
    def line(code: str) -> str:
        return line_of(fields.get(code, []))

    return Article(
        text=prose_of(fields.get("LP", []) + fields.get("TD", [])),
        headline=line("HD"),
        outlet=line("SN"),
        date=line("PD"),
        id=line("AN").rpartition(" ")[2],
        meta={name: line(code) for code, name in _META.items()},
    )


def _from_lines(box: HtmlElement) -> Article:
    """Read an article that has no table of fields.

    Below the headline come the author, the length, the date, perhaps a time, and the outlet.
    """
    headline = box.xpath('.//*[@id="hd" or contains(@class, "Headline")]')
    below = headline[0].xpath("ancestor-or-self::div[1]/following-sibling::div") if headline else []
    lines = [line_of([element]) for element in below or box.findall("div")]
    lines = [line for line in lines if line and not _CLOCK.fullmatch(line)]
    at = next((index for index, line in enumerate(lines) if date_within(line)), len(lines))
    date, outlet = [*lines[at : at + 2], "", ""][:2]
    number = _NUMBER.fullmatch(line_of(box.xpath("p[not(@class)][last()]")))
    return Article(
        text=prose_of(box.xpath(f"{of_class('articleParagraph')} | pre")),
        headline=line_of(headline),
        outlet=outlet,
        date=date,
        id=number[1] if number else "",
        meta={"author": line_of(box.xpath(of_class("author")))},
    )
