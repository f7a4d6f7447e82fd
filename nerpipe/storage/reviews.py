"""What people decided about a corpus's terms. Nothing here depends on a model or a refresh."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole

Decision = Literal["accepted", "rejected"]


class Review(Struct, kw_only=True):
    concept: str
    """The normal form that it is keyed on."""
    term: str
    """As the reviewer saw it."""
    decision: Decision | None = None
    note: str | None = None
    variants: list[str] = field(default_factory=list)
    """The row's other normal forms. Another model may find only those."""


class Reviews(Struct, kw_only=True):
    terms: list[Review] = field(default_factory=list)
    stop_list: list[str] = field(default_factory=list)


def load_reviews(file: Path) -> Reviews:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Reviews)
    except FileNotFoundError:
        return Reviews()
    except msgspec.DecodeError as error:
        raise NerpipeError(
            f"{file}: the file is damaged ({error}). Restore it from a backup, or delete it and "
            "read the reviewed glossaries again with `nerpipe review`."
        ) from error


def save_reviews(file: Path, reviews: Reviews) -> None:
    write_whole(file, msgspec.json.format(msgspec.json.encode(reviews)) + b"\n")
