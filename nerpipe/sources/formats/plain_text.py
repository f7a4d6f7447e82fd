"""A text file is one document, exactly as it is written, with the file's name as its title."""

from collections.abc import Iterator

from nerpipe.sources.checks import printable
from nerpipe.sources.decoding import Oversize, all_of, open_text
from nerpipe.sources.file_types import stem_of
from nerpipe.sources.limits import too_long
from nerpipe.sources.records import Item, ReadOptions, Record, Rejected, SourceFile


def read_text(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, options.encoding) as stream:
        text = all_of(stream, options.max_document_chars)
    if isinstance(text, Oversize):
        yield Rejected("", too_long("text", text.chars, options.max_document_chars))
    else:
        yield Record(position="", text=text, title=printable(stem_of(file.name)))
