"""Cut a dump's XML into batches of whole pages, without parsing it."""

from collections.abc import Iterable, Iterator

from nerpipe.errors import DamagedSourceError, SourceError

BATCH_BYTES = 1_500_000
MAX_PAGE_BYTES = 128_000_000
"""Wikimedia's wikis refuse a revision of more than about 2 MB."""


def page_batches(chunks: Iterable[bytes], file_name: str, *, ends_dump: bool) -> Iterator[bytes]:
    """Cut UTF-8 XML before `<page>` tags, which can't occur in text because `<` is escaped.

    If the XML is damaged, the pages before the damage are yielded before the error is raised.
    """
    pending = bytearray()
    searched = 0
    try:
        for chunk in chunks:
            pending += chunk
            while (cut := pending.find(b"<page>", max(BATCH_BYTES, searched))) >= 0:
                yield bytes(pending[:cut])
                del pending[:cut]
                searched = 0
            searched = len(pending) - len(b"<page>")
            if len(pending) > BATCH_BYTES + MAX_PAGE_BYTES:
                raise SourceError(
                    f"{file_name}: a page has more than {MAX_PAGE_BYTES:,} bytes of XML, which is "
                    "the limit. Use a dump of current revisions (pages-articles), not of histories."
                )
        if ends_dump and pending.rfind(b"</mediawiki>") <= pending.rfind(b"page>"):
            raise cut_off_error(file_name)
    except DamagedSourceError:
        whole_pages, closing_tag, _ = bytes(pending).rpartition(b"</page>")
        if closing_tag:
            yield whole_pages + closing_tag
        raise
    if b"page>" in pending:
        yield bytes(pending)


def cut_off_error(file_name: str) -> DamagedSourceError:
    return DamagedSourceError(
        f"{file_name}: the dump is cut off before its end. Download it again, or let the download "
        "finish."
    )
