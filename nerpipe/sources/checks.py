"""The checks that every item must pass, whichever reader or process produced it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from nerpipe.errors import UnreadableDocumentError
from nerpipe.sources.limits import too_long
from nerpipe.sources.records import Deferred, Item, Notice, Parsed, Record, Rejected, Skipped


def checked(item: Item, *, member: str, max_chars: int) -> Item:
    if isinstance(item, Deferred):
        return Deferred(partial(_parse_and_check, item.parse, member, max_chars), item.size)
    return _check(item, member, max_chars)


def rejected_member(member: str, error: UnreadableDocumentError) -> Rejected:
    return Rejected(printable(member), printable(str(error)).split(f"{member}: ", 1)[-1])


def printable(text: str) -> str:
    """Replace lone surrogates by backslash escapes. File names and broken records may hold them."""
    return text.encode(errors="backslashreplace").decode()


def _parse_and_check(
    parse: Callable[[], Iterable[Parsed]], member: str, max_chars: int
) -> Iterator[Parsed]:
    try:
        for item in parse():
            yield _check(item, member, max_chars)
    except UnreadableDocumentError as error:
        if not member:
            raise
        yield rejected_member(member, error)


def _check(item: Parsed, member: str, max_chars: int) -> Parsed:
    if isinstance(item, Record):
        if not item.text or item.text.isspace():
            return Skipped("empty")
        fault = _fault_in(item, max_chars)
        if fault is None:
            item.member = member
            return item
        item = Rejected(item.position, fault)
    if isinstance(item, Rejected):
        position = ", ".join(filter(None, (member, item.position)))
        return Rejected(printable(position), printable(item.reason))
    if isinstance(item, Notice):
        return Notice(printable(item.message))
    return item


def _fault_in(record: Record, max_chars: int) -> str | None:
    if len(record.text) > max_chars:
        return too_long("text", len(record.text), max_chars)
    if "\0" in record.text[:2]:
        return "it starts with zero bytes, as UTF-16 does. Name its encoding with --encoding."
    names = (record.position, record.title, record.url, record.id, record.page)
    try:
        for value in (record.text, *names, *record.meta, *record.meta.values()):
            if value and not value.isascii():
                value.encode()
    except UnicodeEncodeError as error:
        return (
            f"it holds \\u{ord(error.object[error.start]):04x}, half of a surrogate pair, which "
            "is no character. Remove it or restore the other half."
        )
    return None
