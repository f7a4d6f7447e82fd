"""Match a reviewer's rows to the corpus's terms."""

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

# This matches what a spreadsheet turns a term into when it takes the term for a number, a date, a
# formula or a Boolean.
_MANGLED = re.compile(r"(?i)[-+\d\s.,:/%e]+|\d+-[a-z]{3}(-\d+)?|[a-z]{3}-\d+|#.*[?!]|true|false")


def matched(
    connection: DuckDBPyConnection, corpus: str, language: str, rows: list[Row]
) -> list[Row]:
    rows = _with_changed_terms(connection, corpus, rows)
    known = _terms_of(connection, corpus, [row.term for row in rows if not row.key])
    for index, row in enumerate(rows):
        # A row without a key takes the key and the spellings of the term that has its name. The
        # name alone may not find the term, because a reviewer may have chosen a name that is none
        # of its spellings.
        if not row.key and (term := known.get(row.term)) and term.term == row.term:
            rows[index] = _with_variants(replace(row, key=term.key), term.spellings)
    return _with_inflected_forms(connection, corpus, language, rows)


def decision_rows(
    connection: DuckDBPyConnection, corpus: str, decisions: list[tuple[str, str]]
) -> list[Row]:
    """Turn each pair of a term and a decision into a row, as a glossary would have it.

    The row lists the term's variants, so that the decision covers them too.
    """
    known = _terms_of(connection, corpus, [term for term, _ in decisions])
    return [
        replace(known.get(term, Row(place="", term=term)), place=repr(term), decision=decision)
        for term, decision in decisions
    ]


def synonym_edits(connection: DuckDBPyConnection, corpus: str, rows: list[Row]) -> Iterator[Edit]:
    """Yield edits that merge each accepted row's synonyms, where the corpus has them apart."""
    rows = [row for row in rows if row.decision == "accepted" and row.variants]
    known = _terms_of(connection, corpus, [one for row in rows for one in row.spellings])
    headwords = {known[row.term].key for row in rows if row.term in known}
    for row in rows:
        terms = list({known[one].key: known[one] for one in row.spellings if one in known}.values())
        for other in terms[1:]:
            # A synonym that also heads a row of its own has two meanings, so it is not merged.
            if other.key not in headwords:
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
    """Clear the key and the variants of each row in which the reviewer typed another term.

    Such a row is about the new term, and no longer about the one that its key names.
    """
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
    """Where the corpus lacks a row's term, add the forms of it that the corpus has as variants.

    For example, a glossary has "wind farm", but the corpus may have only "wind farms" or
    "wind-farm".
    """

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
