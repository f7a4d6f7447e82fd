"""What people decided about a corpus's terms and entities.

Nothing that is stored here depends on a model or on a refresh.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole

Decision = Literal["accepted", "rejected"]
Action = Literal["merge", "split", "rename", "retype", "watch"]


class Review(Struct, kw_only=True):
    concept: str
    """The normal form that the review is keyed on."""
    term: str
    """The term, spelled as the reviewer saw it."""
    decision: Decision | None = None
    note: str | None = None
    variants: list[str] = field(default_factory=list)
    """The reviewed row's other normal forms, kept because another model may find only those."""
    definition: str | None = None
    part_of_speech: str | None = None
    """This field and the three below it are kept as the accepted row had them."""
    example: str | None = None
    source: str | None = None
    url: str | None = None


class Edit(Struct, kw_only=True):
    """A user's correction to a term or an entity, or a request to watch one.

    Edits are carried out in order. docs/entities.md says what each action does.
    """

    number: int = 0
    action: Action
    name: str
    to: str | None = None
    type: str | None = None
    """If several entities share `name`, the type says which one is meant."""
    source: str | None = None
    """If a split gives this, the spelling is taken out of this entity and no other."""
    documents: list[int] = field(default_factory=list)


class Reviews(Struct, kw_only=True):
    terms: list[Review] = field(default_factory=list)
    stop_list: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    forms_version: int = 2

    def regroupings(self) -> list[Edit]:
        """Return the edits that change terms and entities, which is all of them but `watch`."""
        return [edit for edit in self.edits if edit.action != "watch"]


class _Stored(Reviews, kw_only=True):
    forms_version: int = 1


def load_reviews(file: Path) -> Reviews:
    try:
        stored = msgspec.json.decode(file.read_bytes(), type=_Stored)
    except FileNotFoundError:
        return Reviews()
    except msgspec.DecodeError as error:
        raise NerpipeError(
            f"{file}: the file is damaged ({error}). Restore it from a backup, or delete it and "
            "read the reviewed glossaries again with `nerpipe review`."
        ) from error
    reviews = Reviews(terms=stored.terms, stop_list=stored.stop_list, edits=stored.edits)
    if stored.forms_version == 1:
        _add_acronyms(reviews)
    return reviews


def _add_acronyms(reviews: Reviews) -> None:
    """Make decisions that were stored with version 1 of the normal forms apply to acronyms.

    Version 1 gave "US GDP" the normal form "us gdp", whereas version 2 keeps its capitals. The new
    form is added beside the stored one, so that the decision still holds.
    """
    from nerpipe.text.forms import normal_form

    for review in reviews.terms:
        form = normal_form(review.term)
        if form != review.concept == form.lower() and form not in review.variants:
            review.variants.append(form)
    in_capitals = (normal_form(form.upper()) for form in reviews.stop_list if " " in form)
    reviews.stop_list = list(dict.fromkeys([*reviews.stop_list, *in_capitals]))


def save_reviews(file: Path, reviews: Reviews) -> None:
    write_whole(file, msgspec.json.format(msgspec.json.encode(reviews)) + b"\n")
