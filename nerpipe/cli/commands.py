"""The parser set-up and the argument helpers that all commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any


class Commands:
    def __init__(self, parser: ArgumentParser) -> None:
        self._commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(self, name: str, handler: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = self._commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        parser.add_argument(
            "--workspace", metavar="DIR", help="default: $NERPIPE_WORKSPACE, else ./workspace"
        )
        parser.set_defaults(handler=handler)
        return parser


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Return those of the named options that have a value other than None."""
    values = {name: getattr(options, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def port_number(text: str) -> int:
    if not 1 <= whole_number(text) <= 65535:
        raise ArgumentTypeError(f"{text} is not a port; those go from 1 to 65535")
    return int(text)
