"""What the archives' exports share: an article with its headline, outlet and date."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree, html

from nerpipe.sources.records import Parsed, ReadOptions, Record
from nerpipe.sources.tables.dates import DateColumn
from nerpipe.sources.web.fragments import fragment_text


@dataclass(kw_only=True)
class Article:
    text: str
    headline: str
    outlet: str
    date: str
    """The date as the export writes it."""
    id: str = ""
    meta: dict[str, str] = field(default_factory=dict)


def records_of(articles: list[Article], name: str, options: ReadOptions) -> Iterator[Parsed]:
    dates = DateColumn(name, options.date_order, lambda: (article.date for article in articles))
    for number, article in enumerate(articles, 1):
        position = f"article {number}"
        published = dates.read(article.date, position) if article.date else None
        meta = article.meta | {"outlet": article.outlet, "date": "" if published else article.date}
        yield Record(
            position=position,
            text=article.text or article.headline,
            title=article.headline or None,
            published=published,
            id=article.id or None,
            meta={key: value for key, value in meta.items() if value},
        )
    yield from dates.notices()


def parse_export(page: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    return html.document_fromstring(page.encode(), parser)


def of_class(name: str) -> str:
    """Return an XPath that finds the elements with this class, ignoring case."""
    lower = 'translate(@class, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")'
    return f'.//*[contains(concat(" ", normalize-space({lower}), " "), " {name.lower()} ")]'


def prose_of(elements: list[html.HtmlElement]) -> str:
    pieces = (
        etree.tostring(e, encoding="unicode", method="html", with_tail=False) for e in elements
    )
    return "\n\n".join(filter(None, map(fragment_text, pieces)))


def line_of(elements: list[html.HtmlElement]) -> str:
    """Return the text of the first element, on one line."""
    return " ".join(prose_of(elements[:1]).split())
