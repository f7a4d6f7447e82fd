"""A PDF is one document: the text of its pages, in reading order."""

import io
import logging
from collections.abc import Iterator
from functools import partial

from nerpipe.errors import UnreadableDocumentError
from nerpipe.sources import limits
from nerpipe.sources.checks import printable
from nerpipe.sources.extras import require_extra
from nerpipe.sources.file_types import stem_of
from nerpipe.sources.news_archives.unsplit import unsplit_notices
from nerpipe.sources.records import Deferred, Item, Notice, Parsed, ReadOptions, Record, SourceFile

_OCR = "Recognise its text first, for example with `ocrmypdf`."
_MOST_PAGES_LISTED = 10


def read_pdf(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    require_extra("pdf", file.name)
    with file.open() as stream:
        data = stream.read(limits.MAX_PDF_BYTES + 1)
        if len(data) > limits.MAX_PDF_BYTES:
            raise UnreadableDocumentError(
                f"{file.name}: it is larger than the limit of {limits.MAX_PDF_BYTES:,} bytes. "
                "Split it."
            )
        stream.read(1)  # A compressed file that is cut off raises its error only on the next read.
    yield Deferred(partial(_parse, data, file.name, options.language), len(data))


def _parse(data: bytes, name: str, language: str) -> Iterator[Parsed]:
    from nerpipe.sources.pdf.furniture import without_furniture
    from nerpipe.sources.pdf.pages import read_pages
    from nerpipe.sources.pdf.paragraphs import text_of

    # These libraries warn about every flaw that they work around.
    for library in ("pdfminer", "pypdf"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        _check(data, name)
        pages = read_pages(data)
    except UnreadableDocumentError:
        raise
    except Exception as error:  # The parsers share no error class.
        raise UnreadableDocumentError(
            f"{name}: the PDF is cut off or corrupt ({type(error).__name__}: {error}). "
            "Download it again, or print it to a new PDF."
        ) from error
    pages = without_furniture(pages)
    scanned = [number for number, page in enumerate(pages, 1) if page.is_unreadable]
    if scanned and not any(page.lines for page in pages if not page.is_unreadable):
        raise UnreadableDocumentError(
            f"{name}: its pages are pictures, as in a scan, or their fonts name no letters. {_OCR}"
        )
    text = text_of(pages, language)
    yield Record(position="", text=text, title=printable(stem_of(name)))
    yield from unsplit_notices(text, name)
    if scanned:
        listed = ", ".join(map(str, scanned[:_MOST_PAGES_LISTED]))
        yield Notice(f"{name}: {len(scanned):,} page(s) have no text to read ({listed}). {_OCR}")


def _check(data: bytes, name: str) -> None:
    """Refuse a PDF that has a password, or that unpacks past the limit.

    pdfminer itself sets no limit on what it unpacks.
    """
    import pypdf

    too_large = UnreadableDocumentError(
        f"{name}: its pages unpack to more than {limits.MAX_PDF_CONTENT_BYTES:,} bytes, or one of "
        "them to more than 75,000,000. Split it, or print it to a new PDF."
    )
    try:
        reader, size = pypdf.PdfReader(io.BytesIO(data)), 0
        if reader.is_encrypted and not reader.decrypt(""):
            raise UnreadableDocumentError(
                f"{name}: it is locked by a password. Save a copy without one, for example with "
                "`qpdf --decrypt --password=…`."
            )
        for generation, numbers in list(reader.xref.items()):
            for number in list(numbers):
                part = reader.get_object(pypdf.generic.IndirectObject(number, generation, reader))
                if (
                    isinstance(part, pypdf.generic.StreamObject)
                    and part.get("/Subtype") != "/Image"
                ):
                    size += len(part.get_data())
                    if size > limits.MAX_PDF_CONTENT_BYTES:
                        raise too_large
    except pypdf.errors.LimitReachedError as error:
        raise too_large from error
