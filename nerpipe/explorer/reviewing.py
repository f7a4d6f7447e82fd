"""Carry out one review through the public API, so that it is stored as the commands store it."""

from typing import Any, Literal

from msgspec import Struct

from nerpipe import api
from nerpipe.errors import NerpipeError
from nerpipe.explorer.publisher import Publisher
from nerpipe.pages.questions import call, script
from nerpipe.pages.scene import Ask
from nerpipe.storage.workspace import Workspace

_STATUS_AFTER = {"accept": "accepted", "reject": "rejected", "undecide": "candidate"}
_DONE = {
    "accept": "Accepted “{name}”.",
    "reject": "Rejected “{name}”.",
    "undecide": "Took back the decision on “{name}”.",
    "merge": "Merged “{name}” into “{to}”.",
    "split": "Split off “{name}”.",
    "rename": "Renamed “{name}” to “{to}”.",
    "retype": "Gave “{name}” the type {to}.",
    "watch": "Watching “{name}”.",
    "undo": "Undone.",
}


class Request(Struct, kw_only=True, forbid_unknown_fields=True):
    corpus: str
    action: Literal[
        "accept", "reject", "undecide", "merge", "split", "rename", "retype", "watch", "undo"
    ]
    name: str = ""
    to: str = ""
    type: str | None = None
    source: str | None = None
    group: str | None = None
    """The id of the term that a decision is about.

    It is sent as text, because a JavaScript number can't hold it exactly.
    """
    number: int | None = None


def carry_out(
    request: Request, workspace: Workspace, ask: Ask, publisher: Publisher
) -> dict[str, Any]:
    """Store a review, and ask for a publish.

    The answer holds a message for the reviewer and the ticket of that publish. For an edit, it also
    holds the request that undoes it.
    """
    action, corpus = request.action, request.corpus
    common: dict[str, Any] = {"publish": False, "workspace": workspace.path}
    undo: dict[str, Any] | None = None
    if action in _STATUS_AFTER:
        workspace.known_corpus(corpus)
        found = ask(call("look_up", corpus, request.name)) if request.group is None else []
        common[action] = [request.name]
        api.review(corpus, **common)
        ticket = publisher.request()
        group = request.group or (found and str(found[0]["group_id"]))
        if group and group.isdecimal():
            publisher.expect(corpus, int(group), _STATUS_AFTER[action], ticket)
    elif action == "undo":
        if request.number is None:
            raise NerpipeError("Say which edit to undo, by its number.")
        api.undo(corpus, request.number, **common)
        ticket = publisher.request()
    else:
        [number] = _edit(request, common | {"type": request.type})
        ticket, undo = publisher.request(), {"action": "undo", "number": number}
    message = _DONE[action].format(name=request.name, to=request.to)
    if action == "reject" and any(
        row["entity_id"] for row in ask(call("look_up", corpus, request.name))
    ):
        message += " Its entity leaves the lists too."
    if (
        action == "rename"
        and request.to != request.name
        and ask(script("namesakes", corpus=corpus, name=request.to))
    ):
        message += " Another has that name: if the two are one, merge them."
    return {"message": message, "undo": undo, "ticket": ticket}


def _edit(request: Request, options: dict[str, Any]) -> list[int]:
    corpus, name = request.corpus, request.name
    if request.action == "watch":
        return api.watch(corpus, name, **options)
    if request.action == "split":
        return api.split(corpus, name, request.to or None, source=request.source, **options)
    if request.action == "merge":
        return api.merge(corpus, name, request.to, **options)
    edit = api.rename if request.action == "rename" else api.retype
    return edit(corpus, name, request.to, **options)
