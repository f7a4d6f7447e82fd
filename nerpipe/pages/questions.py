"""Write a page's SQL. It has its values in it, so what a reader copies is exactly what ran."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from nerpipe.database.scripts import read_script

Row = dict[str, Any]


class Code(str):
    """SQL that goes into a query as it is."""


# Stands for the number of rows until that is known. No value can hold this character.
TOP = Code("\0")


def literal(value: object) -> str:
    match value:
        case Code():
            return value
        case None:
            return "NULL"
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case str() | date():
            return "'" + str(value).replace("\0", "").replace("'", "''") + "'"
    raise TypeError(f"{value!r} has no SQL form.")


def call(macro: str, /, *arguments: object, **options: object) -> str:
    """Options that are None keep the macro's defaults."""
    named = [f"{name} := {literal(value)}" for name, value in options.items() if value is not None]
    return f"FROM {macro}({', '.join([*map(literal, arguments), *named])})"


def script(name: str, /, **parameters: object) -> str:
    """sql/pages/NAME.sql without its comments, and with a value for each $parameter."""
    text = re.sub(r"(?m)^ *--.*\n", "", read_script(f"pages/{name}")).strip().removesuffix(";")
    given = {"top": TOP} | parameters
    return re.sub(r"\$(\w+)", lambda found: literal(given[found[1]]), text)


def limited(query: str, top: int | None, skip: int = 0) -> str:
    """With `top` None, all rows."""
    text = query.replace(TOP, literal(None if top is None else skip + top))
    return f"FROM (\n{text}\n) OFFSET {skip}" if skip else text


def conditions(corpus: str, filters: Mapping[str, object]) -> Code:
    """The WHERE clause that chooses documents. A type chooses those that mention it."""
    own = f"corpus = {literal(corpus)}"
    tests = {
        "outlet": "lower(outlet) = lower({value})",
        "since": "published >= {value}",
        "until": "published <= {value}",
        "type": "doc_id IN (SELECT doc_id FROM mentions WHERE {own} AND type = {value})",
    }
    given = [
        tests[name].format(own=own, value=literal(one)) for name, one in filters.items() if one
    ]
    return Code(" AND ".join([own, *given]))
