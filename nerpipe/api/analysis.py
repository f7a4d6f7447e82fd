"""List entities, correct entities and terms, and summarise what a refresh brought."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from nerpipe.api.arguments import Location, Names, as_list, open_published, open_workspace
from nerpipe.errors import NerpipeError
from nerpipe.storage.reviews import Edit

Day = date | str | None


def entities(
    corpus: str,
    out: Location | None = None,
    *,
    type: str | None = None,
    since: Day = None,
    until: Day = None,
    outlet: str | None = None,
    top: int | None = None,
    workspace: Location | None = None,
) -> list[dict[str, Any]]:
    """Return a corpus's leading entities, starting with the one that most documents mention.

    If `out` is given they are also written there, as .csv or .xlsx for review, or as .jsonl.
    """
    from nerpipe.glossary.entity_lists import write_entities

    filters = {"type": type, "since": since, "until": until, "outlet": outlet}
    found = _ask(corpus, workspace, "glossary/entities", top=top, **filters)
    if out is not None:
        write_entities(Path(out), found)
    return found


def network(
    corpus: str,
    out: Location,
    *,
    type: str | None = None,
    since: Day = None,
    until: Day = None,
    outlet: str | None = None,
    top: int = 100,
    workspace: Location | None = None,
) -> int:
    """Write a graph of which of the `top` entities share sentences, as .gexf or .graphml.

    Returns the number of pairs, which are the graph's edges.
    """
    from nerpipe.glossary.entity_lists import write_network

    filters = {"type": type, "since": since, "until": until, "outlet": outlet, "top": top}
    nodes, pairs = (
        _ask(corpus, workspace, f"glossary/{script}", **filters) for script in ("entities", "pairs")
    )
    write_network(Path(out), nodes, pairs)
    return len(pairs)


def merge(
    corpus: str,
    names: Names,
    into: str,
    *,
    type: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[int]:
    """Merge terms or entities into the one called `into`, and return the edits' numbers.

    The following holds for `split`, `rename`, `retype` and `watch` too. The numbers are those that
    `undo` takes. `type` picks one of several entities that share a name. `publish=False` only
    stores the edits, so that many of them can be published together later.
    """
    edits = [Edit(action="merge", name=name, to=into, type=type) for name in as_list(names)]
    return _edit(corpus, workspace, publish, edits)


def split(
    corpus: str,
    name: str,
    to: str | None = None,
    *,
    source: str | None = None,
    documents: Iterable[int] = (),
    type: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[int]:
    """Take the spelling `name` out of its term and its entities, or only out of the entity `source`.

    With `documents`, the whole entity is split instead, and its mentions in those documents are
    taken out. `to` is a new or an existing name for whatever is taken out. Returns a list with the
    edit's number.
    """
    chosen = sorted(set(documents))
    if any(not 0 <= doc_id < 2**63 for doc_id in chosen):
        raise NerpipeError("That is no document's id. Give values of documents.doc_id.")
    edit = Edit(action="split", name=name, to=to, source=source, documents=chosen, type=type)
    return _edit(corpus, workspace, publish, [edit])


def rename(
    corpus: str,
    name: str,
    to: str,
    *,
    type: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[int]:
    """Change the name that lists show for a term or an entity.

    Returns a list with the edit's number.
    """
    return _edit(corpus, workspace, publish, [Edit(action="rename", name=name, to=to, type=type)])


def retype(
    corpus: str,
    name: str,
    to: str,
    *,
    type: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[int]:
    """Give a term or an entity another type, and return a list with the edit's number."""
    return _edit(corpus, workspace, publish, [Edit(action="retype", name=name, to=to, type=type)])


def watch(
    corpus: str,
    names: Names,
    *,
    type: str | None = None,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[int]:
    """Put entities, terms or any words on the watch list, which every brief reports on.

    Each name is stored as an edit, and the edits' numbers are returned.
    """
    edits = [Edit(action="watch", name=name, type=type) for name in as_list(names)]
    return _edit(corpus, workspace, publish, edits)


def edits(corpus: str, *, workspace: Location | None = None) -> list[dict[str, Any]]:
    """Return the edits that are in force, in order, including those that make up the watch list."""
    opened = open_workspace(workspace)
    opened.known_corpus(corpus)
    return msgspec.to_builtins(opened.reviews(corpus).edits)


def undo(
    corpus: str,
    numbers: int | Iterable[int] = (),
    *,
    publish: bool = True,
    workspace: Location | None = None,
) -> list[dict[str, Any]]:
    """Undo the edits with the given numbers, or by default the last edit, and return them."""
    from nerpipe.glossary import editing
    from nerpipe.publish import stage

    opened = open_workspace(workspace)
    undone = editing.undo(opened, corpus, [numbers] if isinstance(numbers, int) else list(numbers))
    if publish:
        stage.publish(opened)
    return msgspec.to_builtins(undone)


def brief(
    corpus: str,
    out: Location | None = None,
    *,
    run: int | None = None,
    top: int = 10,
    workspace: Location | None = None,
) -> dict[str, Any]:
    """Return a summary of what the latest refresh brought, or the one with the run id `run`.

    If `out` is given the summary is also written there, as .md, .html or .json.
    """
    from nerpipe.brief.content import read_brief
    from nerpipe.brief.writing import write_brief

    content = read_brief(open_published(workspace), corpus, run_id=run, top=top)
    if out is not None:
        write_brief(Path(out), content)
    return content


def _edit(corpus: str, workspace: Location | None, publish: bool, edits: list[Edit]) -> list[int]:
    from nerpipe.glossary import editing
    from nerpipe.publish import stage

    if not edits:
        raise NerpipeError("The list of names is empty. Give one or more.")
    opened = open_published(workspace)
    numbers = editing.edit(opened, corpus, edits)
    if publish:
        stage.publish(opened)
    return numbers


def _ask(
    corpus: str, workspace: Location | None, script: str, **parameters: Any
) -> list[dict[str, Any]]:
    from nerpipe.database.query import fetch, reading, require_results

    opened = open_published(workspace)
    opened.known_corpus(corpus)
    with reading(opened) as connection:
        require_results(connection, corpus)
        return fetch(connection, script, corpus=corpus, **parameters)
