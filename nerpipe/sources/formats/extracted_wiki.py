"""WikiExtractor's `wiki_00` files, which hold `<doc>` blocks or, with `--json`, JSON Lines."""

from collections.abc import Iterator

from nerpipe.sources.decoding import open_text
from nerpipe.sources.formats.json_lines import read_json_lines
from nerpipe.sources.records import Item, ReadOptions, SourceFile


def read_extracted_wiki(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    with open_text(file, options.encoding) as text:
        is_json = text.read(100).lstrip().startswith("{")
    if is_json:
        return read_json_lines(file, options)
    from nerpipe.sources.wiki.wikiextractor import read_wikiextractor

    return read_wikiextractor(file, options)
