"""One use of a template, as a renderer sees it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

_ARGUMENT_MARK = re.compile(r"\[\[|\]\]|\|")
_NAME = re.compile(r"\s*+([\w -]{1,40})=")


@dataclass(frozen=True, kw_only=True)
class PageContext:
    title: str
    revised: datetime | None


@dataclass(frozen=True, slots=True)
class Call:
    """One call of a template, with its arguments.

    `call[1]` is the first unnamed argument, and `call["lc"]` is a named one. An argument that was
    not given is "".
    """

    name: str
    arguments: dict[int | str, str]
    page: PageContext

    def __getitem__(self, key: int | str) -> str:
        return self.arguments.get(key, "")

    @property
    def unnamed(self) -> list[str]:
        """The unnamed arguments that aren't empty, in order."""
        return [value for key, value in self.arguments.items() if isinstance(key, int) and value]

    def first(self, *keys: int | str) -> str:
        return next((self[key] for key in keys if self[key]), "")


Renderer = Callable[[Call], str]
"""A renderer returns wikitext, or "" if the call shows nothing that belongs in a sentence."""


def parse_arguments(text: str) -> dict[int | str, str]:
    """Read what follows a template's name. Templates inside it must be expanded already."""
    arguments: dict[int | str, str] = {}
    count = 0
    for argument in _split(text):
        key: int | str
        if named := _NAME.match(argument):
            name = named[1].strip().lower()
            key, argument = int(name) if name.isdecimal() else name, argument[named.end() :]
        else:
            key = count = count + 1
        arguments[key] = argument.strip(" \t\n\0")
    return arguments


def _split(text: str) -> list[str]:
    if "[[" not in text:
        return text.split("|")
    arguments = []
    start = link_depth = 0
    for mark in _ARGUMENT_MARK.finditer(text):
        if mark[0] != "|":
            link_depth = max(0, link_depth + (1 if mark[0] == "[[" else -1))
        elif not link_depth:
            arguments.append(text[start : mark.start()])
            start = mark.end()
    return [*arguments, text[start:]]
