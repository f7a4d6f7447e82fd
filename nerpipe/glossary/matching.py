"""Tie the rows that a reviewer gave to the corpus's terms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch
from nerpipe.glossary.entries import VARIANT_SEPARATOR
from nerpipe.glossary.sheets import Row
from nerpipe.storage.reviews import Edit
from nerpipe.text.forms import normal_form
from nerpipe.text.inflection import base_of

# What a spreadsheet makes of a term that it takes for a number, a date, a formula or a truth.
_MANGLED = re.compile(r"(?i)[-+\d\s.,:/%e]+|\d+-[a-z]{3}(-\d+)?|[a-z]{3}-\d+|#.*[?!]|true|false")


def matched(
    connection: DuckDBPyConnection, corpus: str, language: str, rows: list[Row]
) -> list[Row]:
    rows = _with_changed_terms(connection, corpus, rows)
    known = _terms_of(connection, corpus, [row.term for row in rows if not row.key])
    for index, row in enumerate(rows):
        # The name of a term need not be one of its spellings, since a reviewer may have given it.
        if not row.key and (term := known.get(row.term)) and term.term == row.term:
            rows[index] = _with_variants(replace(row, key=term.key), term.spellings)
    return _with_inflected_forms(connection, corpus, language, rows)


def decision_rows(
    connection: DuckDBPyConnection, corpus: str, decisions: list[tuple[str, str]]
) -> list[Row]:
    """Each pair of a term and a decision as a glossary would have it, so that it covers the variants."""
    known = _terms_of(connection, corpus, [term for term, _ in decisions])
    return [
        replace(known.get(term, Row(place="", term=term)), place=repr(term), decision=decision)
        for term, decision in decisions
    ]


def synonym_edits(connection: DuckDBPyConnection, corpus: str, rows: list[Row]) -> Iterator[Edit]:
    """Make one term of the synonyms in each accepted row that the corpus has as terms of their own."""
    rows = [row for row in rows if row.decision == "accepted" and row.variants]
    known = _terms_of(connection, corpus, [one for row in rows for one in row.spellings])
    headwords = {known[row.term].key for row in rows if row.term in known}
    for row in rows:
        terms = list({known[one].key: known[one] for one in row.spellings if one in known}.values())
        for other in terms[1:]:
            if other.key not in headwords:  # A word with two meanings joins neither entry.
                yield Edit(action="merge", name=other.term, to=terms[0].term)


def _terms_of(connection: DuckDBPyConnection, corpus: str, typed: list[str]) -> dict[str, Row]:
    found = fetch(connection, "glossary/rows", corpus=corpus, typed=typed) if typed else []
    return {
        one["typed"]: Row(
            place="",
            term=one["term"],
            key=one["key"],
            variants=VARIANT_SEPARATOR.join(one["spellings"]),
        )
        for one in found
    }


def _with_variants(row: Row, more: list[str]) -> Row:
    variants = dict.fromkeys([*row.spellings[1:], *more])
    return replace(row, variants=VARIANT_SEPARATOR.join(variants))


def _with_changed_terms(connection: DuckDBPyConnection, corpus: str, rows: list[Row]) -> list[Row]:
    """A row whose term was changed to another is about that one, and no longer about its key."""
    differing = [
        row
        for row in rows
        if normal_form(row.term) not in ("", row.concept) and not _MANGLED.fullmatch(row.term)
    ]
    concepts = [row.concept for row in differing]
    groups = (
        fetch(connection, "glossary/groups", corpus=corpus, concepts=concepts) if concepts else []
    )
    spellings = {group["concept"]: set(map(normal_form, group["spellings"])) for group in groups}
    edited = {
        row.place
        for row in differing
        if row.concept in spellings and normal_form(row.term) not in spellings[row.concept]
    }
    return [replace(row, key="", variants="") if row.place in edited else row for row in rows]


def _with_inflected_forms(
    connection: DuckDBPyConnection, corpus: str, language: str, rows: list[Row]
) -> list[Row]:
    """A glossary has "wind farm", where the corpus may have only "wind farms" or "wind-farm"."""

    def stem(form: str) -> str:
        base = base_of(form, language)
        return re.sub(r"[ -]", "", base.key if base else re.sub(r"(?<=\w{3})(?<!s)s$", "", form))

    concepts, forms = [row.concept for row in rows if not row.key], defaultdict(list)
    for near in (
        fetch(connection, "glossary/near", corpus=corpus, concepts=concepts) if concepts else []
    ):
        if stem(near["typed"]) == stem(near["concept"]):
            forms[near["typed"]].append(near["concept"])
    return [
        _with_variants(row, forms[row.concept]) if row.concept in forms else row for row in rows
    ]
