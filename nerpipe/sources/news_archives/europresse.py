"""Read the HTML exports of Europresse, and those of Eureka, which have the same layout."""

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

_MARK = re.compile(r"""class=["'][^"'<>]*\b(?:DocPublicationName|docOcurrContainer)\b""")
_NUMBER_DAY = re.compile(r"·(\d{8})·")  # "news·20240304·CG·1234"
_ISSUE = re.compile(r", +n[o°º]\.? ?\d.*")


def articles_in(page: str) -> list[Article]:
    """Return the page's articles, or an empty list if it is not a Europresse export."""
    return list(map(_article, parse_export(page).iter("article"))) if _MARK.search(page) else []


def _article(box: HtmlElement) -> Article:
    def line(name: str) -> str:
        return line_of(box.xpath(of_class(name)))

    body = box.xpath(of_class("docOcurrContainer")) or box.xpath(of_class("DocText"))
    for credit in box.xpath('.//a[starts-with(normalize-space(), "Cet article est paru dans")]'):
        credit.drop_tree()
    number = line("publiC-lblNodoc")
    day = _NUMBER_DAY.search(number)
    return Article(
        text=prose_of(box.xpath(of_class("rdp__subtitle")) + body),
        headline=line("titreArticleVisu") or line("titreArticle"),
        outlet=_ISSUE.sub("", line("DocPublicationName")),
        date=date_within(line("DocHeader")) or (day[1] if day else line("DocHeader")),
        id=number,
        meta={"author": line("docAuthors")},
    )
