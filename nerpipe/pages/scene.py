"""A scene holds what a view needs: its address, its corpus and a way to query the database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.pages.address import Address
from nerpipe.pages.questions import Code, Row, conditions, script
from nerpipe.storage.history import RunRecord
from nerpipe.storage.reviews import Reviews
from nerpipe.text.names import USUAL_TYPES

Ask = Callable[[str], list[Row]]


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str | None
    model: str
    names_model: str | None
    n_documents: int
    n_words: int
    n_dated: int
    first_day: date | None
    last_day: date | None
    first_drawn: date | None
    """With `last_drawn`, this bounds the dates that charts show by default.

    They leave out stray dates, such as 1970 or 2099, which would squeeze the rest together.
    """
    last_drawn: date | None
    first_recent: date | None
    """With `last_recent`, this bounds the period that "rising" means when no dates are chosen."""
    last_recent: date | None
    outlets: list[str]
    types: list[str]

    @property
    def has_timeline(self) -> bool:
        return self.first_drawn != self.last_drawn


def corpus_names(ask: Ask) -> list[str]:
    """Return the names of the corpora that have results, the largest first."""
    query = "SELECT corpus FROM corpora WHERE model IS NOT NULL ORDER BY n_words DESC, corpus"
    if not (names := [row["corpus"] for row in ask(query)]):
        raise NerpipeError("No corpus has results yet. Run `nerpipe run SOURCE --corpus NAME`.")
    return names


def read_corpus(ask: Ask, name: str) -> Corpus:
    [row] = ask(script("corpus", corpus=name))
    usual = [one for one in USUAL_TYPES if one in row["types"]]
    return replace(Corpus(**row), types=usual + sorted(set(row["types"]) - set(usual)))


@dataclass(frozen=True)
class Scene:
    address: Address
    corpus: Corpus
    corpora: list[str]
    ask: Ask
    runs: list[RunRecord]
    reviews: Reviews
    can_review: bool = False
    pending: Mapping[int, str] = field(default_factory=dict)
    """The review statuses that are stored but not yet in the database, by group id."""
    snapshot_terms: int | None = None
    """How many of the leading terms a report holds. It is None in the explorer."""

    @property
    def is_snapshot(self) -> bool:
        return self.snapshot_terms is not None

    @property
    def dates(self) -> tuple[date | None, date | None]:
        """The two date filters, with the earlier date first even if they were given in reverse."""
        since, until = self.address.day("since"), self.address.day("until")
        return (until, since) if since and until and since > until else (since, until)

    def filters(self, *left_out: str) -> dict[str, Any]:
        """Return the filters as named arguments for a SQL macro, except those in `left_out`."""
        since, until = self.dates
        named = {name: self.address.text(name) for name in ("outlet", "type")}
        given = {"since": since, "until": until, **named}
        return {name: value for name, value in given.items() if name not in left_out}

    def chosen(self) -> Code:
        """Return the filters as a WHERE condition on the table of documents."""
        return conditions(self.corpus.name, self.filters())

    def to(self, view: str, /, **options: object) -> Address:
        start = Address(view) if self.is_snapshot else self.address  # A report has no filters.
        return start.to(view, **{"corpus": self.corpus.name, **options})

    def subject(self, row: Row) -> Address:
        """Return the address of the page about a row's entity, or about its term if it has none."""
        return self.to("subject", **subject_of(row))

    def sentences(self, row: Row, **options: object) -> Address:
        return self.to("sentences", **{**subject_of(row), "type": None, **options})


def subject_of(row: Row) -> dict[str, Any]:
    """Return the options that identify a row's entity or term in an address.

    They include the name, so that a link still works after an edit or another model has changed the
    id. If the row has no id, the name is put in quotation marks, which means plain words.
    """
    name, number = row.get("name") or row["term"], row.get("entity_id") or row["group_id"]
    return {"name": name if number else f'"{name}"', "id": number}
