"""A page's address is the name of a view and its options. A page depends on nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import urlencode

from nerpipe.errors import NerpipeError

FILTERS = ("since", "until", "outlet", "type")
_LONGEST_OPTION = 500


class AddressError(NerpipeError):
    """The address asks for something that doesn't exist, or has an invalid option."""


@dataclass(frozen=True)
class Address:
    view: str
    options: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        query = urlencode(sorted(self.options.items()))
        return f"{self.view}?{query}" if query else self.view

    def changed(self, **options: object) -> "Address":
        """Return the same view with some options changed, starting again at its first page.

        An option that is given as None is removed.
        """
        return address(self.view, **{**self.options, "page": None, **options})

    def to(self, view: str, /, **options: object) -> "Address":
        """Return the address of another view, keeping this one's corpus and filters."""
        kept = {name: self.options.get(name) for name in ("corpus", *FILTERS)}
        return address(view, **(kept | options))

    def text(self, name: str) -> str | None:
        value = self.options.get(name, "").strip()
        if len(value) > _LONGEST_OPTION or "\0" in value:
            raise AddressError(
                f"“{name}” takes plain text of at most {_LONGEST_OPTION} characters. Shorten it."
            )
        return value or None

    def choice(self, name: str, choices: Mapping[str, object] | tuple[str, ...]) -> str:
        """Return the option's value, which must be one of `choices`. The first is the default."""
        value = self.text(name) or next(iter(choices))
        if value not in choices:
            raise AddressError(f"“{name}” can't be “{value}”. Use one of: {', '.join(choices)}.")
        return value

    def number(self, name: str, most: int = 2**63 - 1) -> int | None:
        value = self.text(name)
        if value is not None and not (value.isascii() and value.isdigit() and int(value) <= most):
            raise AddressError(f"“{name}” takes a whole number up to {most:,}, not “{value}”.")
        return None if value is None else int(value)

    def day(self, name: str) -> date | None:
        value = self.text(name)
        try:
            return None if value is None else date.fromisoformat(value)
        except ValueError:
            raise AddressError(f"“{value}” is not a date. Write it as 2031-04-30.") from None

    @property
    def page(self) -> int:
        return self.number("page", most=10**7) or 1


def address(view: str, /, **options: object) -> Address:
    given = {name: str(value) for name, value in options.items() if value not in (None, "")}
    return Address(view, given)
