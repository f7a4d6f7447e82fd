"""Wikipedia titles, from a list such as `enwiki-latest-all-titles-in-ns0.gz` or from a dump."""

from collections.abc import Iterator

from nerpipe.errors import SourceError
from nerpipe.sources import file_types
from nerpipe.sources.decoding import Oversize, lines_of, open_text
from nerpipe.sources.records import SourceFile, Title
from nerpipe.sources.wiki import dump

_LONGEST_LINE = 2000  # MediaWiki allows 255 bytes.
_ARTICLES = "0"


def read_titles(file: SourceFile, encoding: str | None) -> Iterator[Title]:
    if file_types.ending_of(file.name) == ".xml":
        yield from dump.read_titles(file)
        return
    has_namespaces = False
    with open_text(file, encoding) as text:
        for number, line in enumerate(lines_of(text, _LONGEST_LINE), 1):
            if isinstance(line, Oversize) or line.startswith(("{", "<")):
                raise SourceError(
                    f"{file.name}, line {number}: this is no title. Give a list with one title on "
                    "each line, or a MediaWiki dump whose name has .xml in it."
                )
            if number == 1 and line.split()[-1:] == ["page_title"]:
                has_namespaces = line.startswith("page_namespace")
                continue
            if has_namespaces:
                namespace, _, line = line.partition("\t")
                if namespace != _ARTICLES:
                    continue
            if title := line.replace("_", " ").strip():
                yield Title(title)
