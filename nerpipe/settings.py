"""Check a table from a TOML or JSON file against the dataclass that it fills."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec

from nerpipe.errors import NerpipeError

Settings = TypeVar("Settings")
Count = Annotated[int, msgspec.Meta(ge=1)]
Proportion = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]


def parse_settings(shape: type[Settings], table: Mapping[str, Any], where: str) -> Settings:
    known = [field.name for field in dataclasses.fields(shape)]  # type: ignore[arg-type]
    if unknown := sorted(set(table) - set(known)):
        raise NerpipeError(
            f"{where}: there is no setting {unknown[0]!r}. The settings are: {', '.join(known)}."
        )
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        raise NerpipeError(f"{where}: {error}. Correct that setting.") from error
