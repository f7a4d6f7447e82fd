"""An HTML file gives its article as one document, unless it is a news archive's export."""

from collections.abc import Iterator

from nerpipe.sources import limits
from nerpipe.sources.decoding import markup_encoding, open_text
from nerpipe.sources.news_archives import europresse, factiva, nexis
from nerpipe.sources.news_archives.articles import records_of
from nerpipe.sources.records import Item, ReadOptions, Record, SourceFile
from nerpipe.sources.web.article import oversize_page
from nerpipe.sources.web.batches import Unparsed, defer_html


def read_html(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, markup_encoding(file, options.encoding)) as text:
        html = text.read(limits.MAX_PAGE_CHARS + 1)
    if len(html) > limits.MAX_PAGE_CHARS:
        yield oversize_page("")
    elif (
        articles := factiva.articles_in(html)
        or europresse.articles_in(html)
        or nexis.articles_in_html(html)
    ):
        yield from records_of(articles, file.name, options)
    else:
        page = Unparsed(Record(position="", text=html), is_page=True)
        yield from defer_html([page], file.name, options.date_order)
