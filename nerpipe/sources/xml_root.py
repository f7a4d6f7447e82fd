"""Find out what kind of XML a file is, before any parser that might expand entities sees it."""

from xml.parsers import expat

from nerpipe.errors import SourceError
from nerpipe.sources.decoding import marked_encoding, read_head
from nerpipe.sources.records import SourceFile


class _RootFound(Exception):
    pass


def root_name(file: SourceFile) -> str:
    """Return the name of the root element, in lower case and without its prefix.

    A file that declares entities is refused.
    """

    def on_element(name: str, attributes: dict[str, str]) -> None:
        raise _RootFound(name)

    def on_entity(*declaration: object) -> None:
        raise entities_refused(file.name)

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    parser.EntityDeclHandler = on_entity
    head = read_head(file)
    try:
        # Only the markup matters here, and that is ASCII.
        parser.Parse(head.decode(marked_encoding(head) or "ascii", "ignore").lstrip(), True)
    except _RootFound as found:
        return str(found).rpartition(":")[2].lower()
    except expat.ExpatError as error:
        raise SourceError(
            f"{file.name}: it doesn't start as XML does ({error}). "
            "Download it again, or give it the ending of its real format."
        ) from error
    raise AssertionError("expat accepts no document without an element")


def entities_refused(name: str) -> SourceError:
    return SourceError(
        f"{name}: it declares XML entities, which can expand without bound or pull in other "
        "files. Remove its <!DOCTYPE …> and write the characters out."
    )
