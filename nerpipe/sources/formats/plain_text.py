"""A text file is one document, exactly as it is written, unless it is an export of Nexis."""

from collections.abc import Iterator

from nerpipe.sources.checks import printable
from nerpipe.sources.decoding import Oversize, all_of, open_text
from nerpipe.sources.file_types import stem_of
from nerpipe.sources.limits import too_long
from nerpipe.sources.news_archives import nexis
from nerpipe.sources.news_archives.articles import records_of
from nerpipe.sources.news_archives.unsplit import unsplit_notices
from nerpipe.sources.records import Item, ReadOptions, Record, Rejected, SourceFile


def read_text(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, options.encoding) as stream:
        text = all_of(stream, options.max_document_chars)
    if isinstance(text, Oversize):
        yield Rejected("", too_long("text", text.chars, options.max_document_chars))
    elif articles := nexis.articles_in(text):
        yield from records_of(articles, file.name, options)
    else:
        yield Record(position="", text=text, title=printable(stem_of(file.name)))
        yield from unsplit_notices(text, file.name)
