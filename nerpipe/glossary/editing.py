"""Store users' merges, splits, renamings, retypings and watch list."""

import logging
from typing import Any

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from nerpipe.database.query import fetch, reading, require_results
from nerpipe.errors import NerpipeError
from nerpipe.storage.reviews import Edit, Reviews
from nerpipe.storage.workspace import Workspace
from nerpipe.text.names import type_of

log = logging.getLogger(__name__)
_LONGEST_NAME = 500
_NAMING = ("rename", "split")  # These actions may introduce a name that the corpus lacks.


def edit(workspace: Workspace, corpus: str, edits: list[Edit]) -> list[int]:
    """Store the edits, and return their numbers. If any edit is invalid, none is stored."""
    workspace.known_corpus(corpus)
    edits = in_corpus_spelling(workspace, corpus, dict(enumerate(edits)))
    with workspace.editing_reviews(corpus) as reviews:
        return [add_edit(reviews, one) for one in edits]


def undo(workspace: Workspace, corpus: str, numbers: list[int]) -> list[Edit]:
    """Take back the edits with these numbers, and return them.

    If no numbers are given, the last edit is taken back.
    """
    workspace.known_corpus(corpus)
    with workspace.editing_reviews(corpus) as reviews:
        known = [one.number for one in reviews.edits]
        numbers = numbers or known[-1:]
        if not numbers or set(numbers) - set(known):
            which = f" numbered {min(set(numbers) - set(known))}" if numbers else ""
            raise NerpipeError(
                f"{corpus!r} has no edit{which} to undo. `nerpipe edits --corpus {corpus}` lists them."
            )
        undone = [one for one in reviews.edits if one.number in numbers]
        reviews.edits = [one for one in reviews.edits if one.number not in numbers]
    for one in undone:
        log.info("Undid edit %d: %s.", one.number, describe(one))
    return undone


def add_edit(reviews: Reviews, edit: Edit) -> int:
    """Add an edit to the reviews, and return its number.

    An edit that is already in force is not added again, so it does no harm to read a file twice.
    """
    concerned = [one for one in reviews.edits if one.name == edit.name]
    for index, earlier in enumerate(concerned):
        is_overruled = any(
            later.action == edit.action or {later.action, edit.action} == {"merge", "split"}
            for later in concerned[index + 1 :]
        )
        if replace(earlier, number=0) == edit and not is_overruled:
            log.info("Edit %d already says: %s.", earlier.number, describe(edit))
            return earlier.number
    number = max((one.number for one in reviews.edits), default=0) + 1
    reviews.edits.append(replace(edit, number=number))
    log.info("Edit %d: %s.", number, describe(edit))
    return number


def describe(edit: Edit) -> str:
    words = [edit.action, repr(edit.name), f"({edit.type})" * bool(edit.type)]
    words += [f"from {edit.source!r}"] * bool(edit.source)
    words += [f"in {len(edit.documents):,} document(s)"] * bool(edit.documents)
    words += [f"{'into' if edit.action == 'merge' else 'to'} {edit.to!r}"] * bool(edit.to)
    return " ".join(filter(None, words))


def in_corpus_spelling(
    workspace: Workspace, corpus: str, edits: dict[str, Edit] | dict[int, Edit]
) -> list[Edit]:
    """Check the edits, and spell their names as the corpus does.

    If an edit's key is a string, it says where the edit came from, and error messages begin with
    it.
    """
    if not edits:
        return []
    checked: list[Edit] = []
    with reading(workspace) as connection:
        require_results(connection, corpus)
        typed = {name for one in edits.values() for name in (one.name, one.to, one.source) if name}
        found = fetch(connection, "glossary/spellings", corpus=corpus, typed=list(typed))
        spellings = {row["typed"]: row["spelling"] for row in found}
        stored = workspace.reviews(corpus).edits
        edited = {one.name for one in stored}
        given = [one.to for one in stored if one.action in _NAMING]
        spellings |= {name: name for name in given if name}
        for place, one in edits.items():
            try:
                checked.append(new := _checked(one, spellings, connection, corpus))
                # Skip this check for a name that already has a stored edit. That edit may have
                # changed the corpus, so the file that it came from would be refused when it is read
                # again.
                if new.name not in edited:
                    _check_bearers(new, connection, corpus)
            except NerpipeError as error:
                where = f"{place}: " if isinstance(place, str) else ""
                raise NerpipeError(f"{where}{error} Nothing was stored.") from None
            if one.action in _NAMING and one.to:
                spellings.setdefault(one.to, one.to)
    return checked


def _checked(
    edit: Edit, spellings: dict[str, str], connection: DuckDBPyConnection, corpus: str
) -> Edit:
    def known(name: str) -> str:
        if name not in spellings:
            query = "FROM internal.not_found(?, ?, 'term or entity')"
            raise NerpipeError(connection.execute(query, [corpus, name]).fetchall()[0][0])
        return spellings[name]

    name, to = " ".join(edit.name.split()), " ".join((edit.to or "").split()) or None
    if not name or (to is None and edit.action in ("merge", "rename", "retype")):
        raise NerpipeError(f"A name is empty. Say what to {edit.action}, and to what.")
    if max(len(name), len(to or "")) > _LONGEST_NAME:
        raise NerpipeError(f"A name has more than {_LONGEST_NAME} characters. Shorten it.")
    if edit.documents and not to:
        raise NerpipeError("Say with --to whom the name stands for in those documents.")
    if edit.documents:
        query = "SELECT unnest(?::BIGINT[]) EXCEPT SELECT doc_id FROM documents WHERE corpus = ?"
        if missing := connection.execute(query, [edit.documents, corpus]).fetchall():
            raise NerpipeError(f"{corpus!r} has no document {missing[0][0]}. Give its doc_id.")
    if edit.action == "watch":  # A watched name needn't be in the corpus yet.
        return replace(edit, name=name)
    if edit.action == "merge":
        to = known(edit.to or "")
        if to == known(edit.name) and not edit.type:
            raise NerpipeError(f"{to!r} can't be merged into itself. Name another.")
    elif edit.action == "split":
        to = spellings.get(edit.to or "", to)
    elif edit.action == "retype":
        to = type_of(to or "")
    return replace(
        edit,
        name=known(edit.name),
        to=to,
        source=edit.source and known(edit.source),
        type=edit.type and type_of(edit.type),
    )


def _check_bearers(edit: Edit, connection: DuckDBPyConnection, corpus: str) -> None:
    """Refuse an edit that would change nothing, or that would leave an entity without its name.

    A name's bearers are the entities that have it as their name or as a spelling.
    """

    def bearers(name: str) -> dict[str, Any]:
        return fetch(connection, "glossary/bearers", corpus=corpus, name=name)[0]

    types = bearers(edit.name)["types"] if edit.type else []
    if types and type_of(edit.type or "") not in types:
        raise NerpipeError(
            f"No {edit.type} is called {edit.name!r}; that is of type {' or '.join(sorted(types))}. "
            "`type` only picks among entities of one name. To change it, use `retype`."
        )
    if edit.action == "split" and edit.source and not edit.documents:
        source = bearers(edit.source)
        if source["spellings"] and edit.name.lower() not in source["spellings"]:
            raise NerpipeError(
                f"{edit.name!r} is no spelling of {edit.source!r}. Name one that is."
            )
        if edit.name == edit.source and source["is_an_entitys_name"]:
            raise NerpipeError(
                f"{edit.name!r} is that entity's own name. Split off another spelling."
            )
    if (
        edit.action == "rename"
        and edit.to != edit.name
        and bearers(edit.to or "")["is_an_entitys_name"]
    ):
        log.warning("An entity is already called %r. If the two are one, merge them.", edit.to)
