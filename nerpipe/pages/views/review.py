"""The page of what reviewers have decided.

It reads the store of reviews instead of the database, so it never waits for a publish.
"""

from nerpipe.glossary.editing import describe
from nerpipe.pages.address import Address
from nerpipe.pages.panels import Column, Page, Panel, Tab
from nerpipe.pages.questions import Row
from nerpipe.pages.scene import Scene

_SIZE = 20


def review(scene: Scene) -> Page:
    def link(row: Row) -> Address:
        return scene.to("subject", name=row["term"])

    reviews = scene.reviews
    undo = [Column("undo", "Undo", "undo")] * scene.can_review
    edits = [
        {
            "number": one.number,
            "edit": describe(one),
            "term": one.name if one.action in ("watch", "retype") else one.to or one.name,
            "action": one.action,
            "undo": {"action": "undo", "number": one.number},
        }
        for one in reversed(reviews.edits)
    ]
    decisions = [
        {
            "term": one.term,
            "decision": one.decision,
            "note": one.note,
            "undo": one.decision and {"action": "undecide", "name": one.term},
        }
        for one in sorted(reviews.terms, key=lambda one: one.term.lower())
        if one.decision or one.note
    ]
    term = Column("term", "Term", link=link)
    panels = [
        Panel(
            "decisions",
            "Decisions",
            [term, Column("decision", "Decision"), Column("note", "Note", is_minor=True), *undo],
            rows=decisions,
            size=_SIZE,
            empty="None yet. Accept or reject terms in the list of terms, or on their pages.",
        ),
        Panel(
            "edits",
            "Edits",
            [Column("number", "No.", "count"), Column("edit", "Edit", link=link), *undo],
            rows=[row for row in edits if row["action"] != "watch"],
            size=_SIZE,
            empty="None yet. Merge, split or rename a term or an entity on its page.",
        ),
        Panel(
            "watched",
            "Watch list",
            [term, *undo],
            rows=[row for row in edits if row["action"] == "watch"],
            size=_SIZE,
            note="The brief of each refresh reports on these.",
            empty="None yet. Choose Watch on the page of an entity, a term or any words.",
        ),
        Panel(
            "stop-list",
            "Stop list",
            [term],
            rows=[{"term": one} for one in reviews.stop_list],
            size=_SIZE,
            empty="None. `nerpipe review --stop-list FILE` stores one.",
        ),
    ]
    queue = Tab("Review the next terms →", scene.to("terms", status="candidate"))
    lead = "This is the store that `nerpipe review` and `nerpipe edits` use. No refresh undoes it."
    lead += " This explorer is read-only." * (not scene.can_review)
    return Page("Review", panels, "review", lead, filters=(), tabs=[queue] * scene.can_review)
