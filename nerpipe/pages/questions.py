"""Write the SQL that a page runs.

Values are written into the text of a query, so the SQL that a reader copies is exactly what ran.
"""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from nerpipe.database.scripts import read_script

Row = dict[str, Any]


class Code(str):
    """SQL that goes into a query as it is."""


# TOP stands for the row limit until `limited` fills it in. It can't clash with a value, because
# `literal` removes this character from values.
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
    """Write a query that calls a macro. An option that is None keeps the macro's default."""
    named = [f"{name} := {literal(value)}" for name, value in options.items() if value is not None]
    return f"FROM {macro}({', '.join([*map(literal, arguments), *named])})"


def script(name: str, /, **parameters: object) -> str:
    """Read sql/pages/NAME.sql, remove its comments, and fill in a value for each $parameter."""
    text = re.sub(r"(?m)^ *--.*\n", "", read_script(f"pages/{name}")).strip().removesuffix(";")
    given = {"top": TOP} | parameters
    return re.sub(r"\$(\w+)", lambda found: literal(given[found[1]]), text)


def limited(query: str, top: int | None, skip: int = 0) -> str:
    """Limit a query to `top` rows after the first `skip`. If `top` is None, there is no limit."""
    text = query.replace(TOP, literal(None if top is None else skip + top))
    return f"FROM (\n{text}\n) OFFSET {skip}" if skip else text


def conditions(corpus: str, filters: Mapping[str, object]) -> Code:
    """Write the WHERE condition that selects a corpus's documents under some filters.

    The type filter selects the documents that have a mention of that type.
    """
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
