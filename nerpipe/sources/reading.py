"""Reading one file, of any format, as a stream of items."""

from collections.abc import Iterator

from nerpipe.errors import SourceError, UnreadableDocumentError
from nerpipe.files.downloads import Download
from nerpipe.sources import file_types, limits
from nerpipe.sources.archives import members_of
from nerpipe.sources.checks import checked, printable, rejected_member
from nerpipe.sources.limits import Expansion
from nerpipe.sources.opening import downloaded_file, packed_file, source_file
from nerpipe.sources.records import Item, Notice, ReadOptions, SourceFile
from nerpipe.sources.tables.columns import NoTextColumnError


def read_file(source: str | Download, options: ReadOptions) -> Iterator[Item]:
    """Yield every item in a file, a URL or a download.

    The same bytes and options always give the same sequence. A file that can't be read as it is
    raises SourceError. A file that is cut off or corrupt first yields its sound items, and then
    raises DamagedSourceError.
    """
    if isinstance(source, Download):
        expansion = Expansion(source.url)
        file = downloaded_file(source, expansion)
    else:
        expansion = Expansion(source)
        file = source_file(source, expansion)
    yield from _read(file, options, expansion, depth=0)


def _read(
    file: SourceFile, options: ReadOptions, expansion: Expansion, depth: int
) -> Iterator[Item]:
    if file.ending in file_types.ARCHIVES:
        yield from _read_archive(file, options, expansion, depth + 1)
        return
    member = printable(file.name[len(expansion.name) + 1 :])
    is_empty = True
    for item in file_types.reader_for(file)(file, options):
        is_empty = False
        yield checked(item, member=member, max_chars=options.max_document_chars)
    if is_empty:
        yield Notice(printable(f"{file.name}: it holds no records. Was its export cut short?"))


def _read_archive(
    archive: SourceFile, options: ReadOptions, expansion: Expansion, depth: int
) -> Iterator[Item]:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise SourceError(
            f"{archive.name}: archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep. "
            "Unpack the outer ones and name the result."
        )
    n_read = n_ignored = 0
    first_ignored = ""
    no_text: NoTextColumnError | None = None
    for member in members_of(archive, expansion):
        if file_types.is_clutter(member.path):
            continue
        name = f"{archive.name}/{member.path}"
        if not file_types.is_readable(name):
            n_ignored += 1
            first_ignored = first_ignored or member.path
            continue
        try:
            with member.unpack() as open_raw:
                yield from _read(packed_file(name, open_raw, expansion), options, expansion, depth)
            n_read += 1
        except UnreadableDocumentError as error:
            n_read += 1
            yield rejected_member(name[len(expansion.name) + 1 :], error)
        except NoTextColumnError as error:
            # Data sets often include tables with no text, and a user can't select single members of
            # an archive. So this is only a warning.
            no_text = no_text or error
            yield Notice(printable(f"{error} This member was left out."))
    if not n_read:
        raise no_text or NoTextColumnError(
            f"{archive.name}: it holds no file that nerpipe reads. {file_types.known_endings()}"
        )
    if n_ignored:
        yield Notice(
            printable(
                f"{archive.name}: left out {n_ignored:,} file(s) of a type that nerpipe doesn't "
                f"read, such as {first_ignored}."
            )
        )
