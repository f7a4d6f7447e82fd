"""Read a glossary's entries, with all that the corpus and its reviewers say of each."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch
from nerpipe.glossary.entries import LISTED, Entry, Related, Variant, wikipedia_url
from nerpipe.models.folder import TAGGERS
from nerpipe.storage.reviews import Review, Reviews
from nerpipe.text.forms import concept_id, normal_form


def read_entries(
    connection: DuckDBPyConnection,
    corpus: str,
    reviews: Reviews,
    *,
    top: int | None,
    statuses: Sequence[str] = LISTED,
    kind: str = "all",
    reference: str | None = None,
    grouped: bool = True,
    is_brief: bool = False,
) -> list[Entry]:
    """Read the entries of a corpus's glossary, in order of rank.

    `is_brief` leaves out the slow parts, which are parts of speech, defining sentences and broader
    terms.
    """
    [(language,)] = connection.execute(
        "SELECT language FROM corpora WHERE corpus = ?", [corpus]
    ).fetchall()
    choice = {"top": top, "statuses": list(statuses), "kind": kind, "grouped": grouped}
    rows = fetch(connection, "glossary/entries", corpus=corpus, reference=reference, **choice)
    entries = [_entry(row) for row in rows]
    if not is_brief:
        _add_parts_of_speech(entries, rows, connection, corpus, language)
        _add_defining_sentences(entries, rows, connection, corpus, language)
    has_variant = {
        row["concept"]: row["has_variant"]
        for row in fetch(connection, "glossary/lost", corpus=corpus)
    }
    _add_reviews(entries, reviews, lost_forms=has_variant.keys() if grouped else ())
    if kind != "names" and "accepted" in statuses and (top is None or len(entries) < top):
        lost = [one for one in reviews.terms if has_variant.get(one.concept) is False]
        lost = lost[: top and top - len(entries)]
        entries += [
            _from_review(one, rank, language) for rank, one in enumerate(lost, len(rows) + 1)
        ]
    if not is_brief:
        _add_relations(entries, language)
    return entries


def _entry(row: dict[str, Any]) -> Entry:
    wikipedia = wikipedia_url(row["wikipedia_title"], row["term"], row["language"])
    acronyms = (one["spelling"] for one in row["variants"] if one["reason"] == "acronym")
    return msgspec.convert(row | {"wikipedia": wikipedia, "acronym": next(acronyms, None)}, Entry)


def _add_parts_of_speech(
    entries: list[Entry],
    rows: list[dict[str, Any]],
    connection: DuckDBPyConnection,
    corpus: str,
    language: str,
) -> None:
    """Set each entry's part of speech.

    A name is a proper noun. Other entries get one only if the language has a tagger. A phrase
    counts as a noun, and a single word gets the tag that is commonest in a few of its uses.
    """
    from nerpipe.glossary.word_classes import NOUN, PROPER_NOUN, parts_of_speech

    votes: dict[int, Counter[str]] = defaultdict(Counter)
    if language in TAGGERS:
        words = [row["group_id"] for row in rows if " " not in row["term"] and not row["is_name"]]
        uses = fetch(connection, "glossary/uses", corpus=corpus, ids=words)
        places = [(use["passage"], use["start"], use["end"]) for use in uses]
        for use, found in zip(uses, parts_of_speech(places, language), strict=True):
            votes[use["group_id"]][found] += 1
    for entry, row in zip(entries, rows, strict=True):
        if entry.is_name:
            entry.part_of_speech = PROPER_NOUN
        elif language in TAGGERS:
            own = votes[row["group_id"]]
            entry.part_of_speech = max([NOUN, *sorted(own)], key=own.__getitem__)


def _add_defining_sentences(
    entries: list[Entry],
    rows: list[dict[str, Any]],
    connection: DuckDBPyConnection,
    corpus: str,
    language: str,
) -> None:
    from nerpipe.glossary.definitions import defining_sentences

    found = defining_sentences(connection, corpus, language, [row["group_id"] for row in rows])
    for entry, row in zip(entries, rows, strict=True):
        if definition := found.get(row["group_id"]):
            entry.defining_sentence, entry.defining_source = definition


def _add_reviews(entries: list[Entry], reviews: Reviews, lost_forms: Container[str]) -> None:
    """Copy what reviewers have approved or written into the entries.

    Their text takes the place of whatever the corpus would give today. `lost_forms` holds the
    accepted terms that the corpus has only as variants, or not at all.
    """
    by_form = {review.concept: review for review in reviews.terms}
    by_variant = {form: review for review in reviews.terms for form in review.variants}
    rejected = {form for form, review in by_form.items() if review.decision == "rejected"}
    renamed = {edit.to for edit in reviews.edits if edit.action == "rename"}
    for entry in entries if by_form else ():
        forms = [entry.concept, *(normal_form(variant.spelling) for variant in entry.variants)]
        entry.deprecated = [
            one.spelling for one in entry.variants if normal_form(one.spelling) in rejected
        ]
        found = [known[form] for known in (by_form, by_variant) for form in forms if form in known]
        if found:
            review = next((one for one in found if one.decision == entry.status), found[0])
            if review.concept in lost_forms and entry.term not in renamed:
                entry.term = review.term or entry.term
            entry.definition = review.definition
            entry.part_of_speech = review.part_of_speech or entry.part_of_speech
            if review.example and review.example != " ".join(entry.example.split()):
                entry.example, entry.source = review.example, review.source or ""
                entry.url, entry.published = review.url, None


def _from_review(review: Review, rank: int, language: str) -> Entry:
    term = review.term or review.concept
    others = [form for form in review.variants if form != normal_form(term)]
    return Entry(
        rank=rank,
        term=term,
        score=0,
        freq=0,
        doc_freq=0,
        variants=[Variant(term, 0, None), *(Variant(form, 0, "review") for form in others)],
        example=review.example or "",
        source=review.source or "",
        published=None,
        url=review.url,
        wikipedia=None,
        status="accepted",
        note=review.note,
        concept_id=concept_id(language, review.concept),
        concept=review.concept,
        language=language,
        part_of_speech=review.part_of_speech,
        definition=review.definition,
    )


def _add_relations(entries: list[Entry], language: str) -> None:
    """Link each entry to its broader and narrower terms within this glossary.

    Only nouns and terms with no known part of speech take part. Names are left out, because the
    White House is not a kind of house.
    """
    from nerpipe.glossary.relations import broader_terms

    takes_part = [not one.is_name and one.part_of_speech in ("noun", None) for one in entries]
    spellings = [
        [one.term, *(variant.spelling for variant in one.variants)] if is_in else []
        for one, is_in in zip(entries, takes_part, strict=True)
    ]
    for entry, place in zip(entries, broader_terms(spellings, language), strict=True):
        if place is not None:
            broader = entries[place]
            entry.broader = [Related(broader.term, broader.concept_id)]
            broader.narrower.append(Related(entry.term, entry.concept_id))
