"""An HTML file is one document: its article, without menus, adverts or comments."""

from collections.abc import Iterator

from nerpipe.sources import limits
from nerpipe.sources.decoding import open_text, read_head
from nerpipe.sources.records import Item, ReadOptions, Record, SourceFile
from nerpipe.sources.web.article import oversize_page
from nerpipe.sources.web.batches import Unparsed, defer_html
from nerpipe.sources.web.charset import declared_encoding


def read_html(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, options.encoding or declared_encoding(read_head(file))) as text:
        html = text.read(limits.MAX_PAGE_CHARS + 1)
    if len(html) > limits.MAX_PAGE_CHARS:
        yield oversize_page("")
    else:
        yield from defer_html([Unparsed(Record(position="", text=html), is_page=True)], file.name)
