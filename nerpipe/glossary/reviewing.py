"""Store reviewers' decisions, their edits and the stop list."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nerpipe.database.query import fetch, reading
from nerpipe.errors import NerpipeError
from nerpipe.glossary.editing import add_edit, in_corpus_spelling
from nerpipe.glossary.entries import VARIANT_SEPARATOR
from nerpipe.glossary.importing import read_glossary
from nerpipe.glossary.matching import decision_rows, matched, synonym_edits
from nerpipe.glossary.sheets import KEY, Row, read_rows
from nerpipe.sources.decoding import open_text
from nerpipe.sources.opening import source_file
from nerpipe.storage.reviews import Action, Decision, Edit, Review, Reviews
from nerpipe.storage.workspace import Workspace
from nerpipe.text.forms import normal_form

log = logging.getLogger(__name__)
_DECISIONS: dict[str, Decision | None] = {
    **dict.fromkeys(["accepted", "accept", "yes", "y", "ok", "true", "1", "✓", "✔"], "accepted"),
    **dict.fromkeys(["rejected", "reject", "no", "n", "false", "0", "✗", "✘"], "rejected"),
    "undecided": None,
}
_MOST_FAULTS_SHOWN = 10


def review(
    workspace: Workspace,
    corpus: str,
    files: list[Path],
    decisions: list[tuple[str, str]],
    stop_list: Path | None,
    encoding: str | None,
    glossaries: Sequence[Path] = (),
) -> list[str]:
    """Store the given reviews, and return the concepts that they concern.

    If any review is invalid, nothing is stored. Each of `decisions` is a pair of a term and the
    decision on it.
    """
    workspace.known_corpus(corpus)
    rows = [row for file in files for row in read_rows(file, encoding)]
    language = workspace.corpora()[corpus].language
    imported = [row for file in glossaries for row in read_glossary(file, language, encoding)]
    rows, synonyms = rows + imported, list[Edit]()
    # Files of reviews can be read before anything is published, so there may be no database.
    if decisions or workspace.database.exists():
        with reading(workspace) as connection:
            rows += decision_rows(connection, corpus, decisions)
            rows = matched(connection, corpus, language, rows)
            synonyms += synonym_edits(connection, corpus, imported)
    edits = in_corpus_spelling(
        workspace, corpus, dict(edit for row in rows for edit in _edits(row))
    )
    rows = _checked([row for row in rows if row.decision or row.note or row.definition])
    stopped = _read_stop_list(stop_list, encoding) if stop_list else []
    with workspace.editing_reviews(corpus) as reviews:
        reviews.terms = _merged(reviews.terms, rows)
        for edit in edits + synonyms:
            add_edit(reviews, edit)
        if stop_list:
            reviews.stop_list = stopped
    if rows or (files and not edits):
        counts = Counter(_decision(row) for row in rows if row.decision)
        log.info(
            "Read %d accepted, %d rejected, %d undecided and %d note(s).",
            *(
                counts["accepted"],
                counts["rejected"],
                counts[None],
                sum(bool(r.note) for r in rows),
            ),
        )
    if stop_list:
        log.info("The stop list of %r now has %d term(s).", corpus, len(stopped))
    return [*(row.concept for row in rows), *stopped]


def _edits(row: Row) -> Iterator[tuple[str, Edit]]:
    """Yield the edits that a row asks for, each with its place in the file.

    Splits come first and a renaming comes last, because every edit refers to the term by the name
    that it has in the row.
    """
    type = row.type or None
    for spelling in filter(None, map(str.strip, row.split_off.split(VARIANT_SEPARATOR.strip()))):
        yield f"{row.place}, {spelling}", Edit(action="split", name=spelling, source=row.term)
    columns: dict[str, Action] = {"retype": "retype", "merge_into": "merge", "rename": "rename"}
    for column, action in columns.items():
        if value := getattr(row, column):
            yield (
                f"{row.place}, {column if row.term else 'name'}",
                Edit(action=action, name=row.term, to=value, type=type),
            )


def _word(row: Row) -> str:
    return row.decision.lower().rstrip(".\ufe0f")


def _decision(row: Row) -> Decision | None:
    return _DECISIONS[_word(row)]


def _checked(rows: list[Row]) -> list[Row]:
    faults: list[str] = []
    decided: dict[str, Row] = {}
    for row in rows:
        if not row.concept:
            faults.append(f"{row.place}: it has a decision or a note, but no term. Fill it in.")
        elif row.key and not KEY.fullmatch(row.key):
            faults.append(f"{row.place}: {row.key!r} is no key. Restore the cell, or empty it.")
        elif row.decision and _word(row) not in _DECISIONS:
            faults.append(
                f"{row.place}: {row.decision!r} is no decision. Write accepted, rejected or "
                "undecided, and put remarks under note."
            )
        elif row.decision and _decision(decided.setdefault(row.concept, row)) != _decision(row):
            first = decided[row.concept]
            faults.append(
                f"{row.place}: {row.concept!r} is {row.decision} here, but {first.decision} in "
                f"{first.place}. Keep one."
            )
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        ending = f"And {more:,} more. Nothing was stored." if more > 0 else "Nothing was stored."
        raise NerpipeError("\n".join([*faults[:_MOST_FAULTS_SHOWN], ending]))
    return rows


def _merged(earlier: list[Review], rows: list[Row]) -> list[Review]:
    """Merge the rows into the reviews that are already stored.

    An empty cell changes nothing, so several reviewers can each take a part of one glossary.
    """
    stored = {review.concept: review for review in earlier}
    # A refresh may have given a reviewed term another base form, and so another key.
    by_spelling = {review.term: review.concept for review in earlier}
    in_rows = {row.concept for row in rows}
    for row in rows:
        concept, spellings = row.concept, row.spellings
        keys = [
            concept,
            *(by_spelling[s] for s in spellings if by_spelling.get(s, concept) not in in_rows),
        ]
        replaced = [stored.pop(key) for key in keys if key in stored]
        old = replaced[0] if replaced else Review(concept=concept, term=row.term)
        decision = _decision(row) if row.decision else old.decision
        note = row.note or (None if row.decision and decision is None else old.note)
        definition = row.definition or old.definition
        if decision or note or definition:
            variants = _forms(spellings) - {concept}
            stored[concept] = Review(
                concept=concept,
                term=row.term,
                decision=decision,
                note=note,
                variants=sorted(variants),
                definition=definition,
                **{
                    name: (getattr(row, name) or getattr(old, name))
                    if decision == "accepted"
                    else None
                    for name in ("part_of_speech", "example", "source", "url")
                },
            )
    return [stored[concept] for concept in sorted(stored)]


def _forms(spellings: Iterable[str]) -> set[str]:
    return set(map(normal_form, spellings)) - {""}


def _read_stop_list(file: Path, encoding: str | None) -> list[str]:
    with open_text(source_file(str(file)), encoding) as text:
        return sorted(_forms(line for line in text if not re.match(r"\s*#(\s|$)", line)))


def warn_of_unknown(workspace: Workspace, corpus: str, concepts: list[str]) -> None:
    with reading(workspace) as connection:
        lost = fetch(connection, "glossary/lost", corpus=corpus)
        concepts = sorted(set(concepts) - {row["concept"] for row in lost if row["has_variant"]})
        unknown = fetch(connection, "glossary/unknown", corpus=corpus, concepts=concepts)
    if unknown:
        log.warning(
            "%r has no mention of %d of these yet. They are kept for when it has: %s",
            corpus,
            unknown[0]["total"],
            "; ".join(
                repr(row["typed"]) + (f" (nearest: {row['nearest']!r})" if row["nearest"] else "")
                for row in unknown
            ),
        )


def has_unread_marks(file: Path, reviews: Reviews) -> bool:
    """Whether a spreadsheet may hold a reviewer's work that is not stored."""
    if file.suffix.lower() not in (".csv", ".xlsx") or not file.stat().st_size:
        return False
    try:
        rows = read_rows(file, None)
    except NerpipeError:  # The file may hold reviews that were saved in another encoding.
        return True
    stored = {form: one for one in reviews.terms for form in one.variants}
    stored |= {one.concept: one for one in reviews.terms}
    made = {(edit.action, edit.name) for edit in reviews.edits}

    def is_stored(row: Row) -> bool:
        known = stored.get(row.concept, Review(concept="", term=""))
        texts = ((row.note, known.note), (row.definition, known.definition))
        return (
            (not row.decision or _DECISIONS.get(_word(row), "") == known.decision)
            and all(not given or given.split() == (kept or "").split() for given, kept in texts)
            and all((edit.action, edit.name) in made for _, edit in _edits(row))
        )

    return not all(map(is_stored, rows))
