"""The ending of an output file picks its format."""

from collections.abc import Collection
from pathlib import Path

from nerpipe.errors import NerpipeError


def checked_ending(file: Path, endings: Collection[str]) -> str:
    if file.suffix.lower() not in endings or file.is_dir():
        raise NerpipeError(f"{file}: name a file that ends in one of {', '.join(endings)}.")
    return file.suffix.lower()
