"""The status page shows the runs, the rejected records and how far to trust the model."""

import msgspec

from nerpipe.pages.panels import Column, Page, Panel
from nerpipe.pages.questions import script
from nerpipe.pages.scene import Scene

_SIZE = 20


def status(scene: Scene) -> Page:
    corpus = scene.corpus.name
    [fit] = scene.ask(script("fit", corpus=corpus))
    rejects = Panel(
        "rejects",
        "Rejected records",
        [Column("file", "File"), Column("position", "Where"), Column("reason", "Why")],
        script("rejects", corpus=corpus, with_folders=not scene.is_snapshot),
        size=_SIZE,
        width="full",
        empty="None: every record of every file could be read.",
    )
    findings = Panel(
        "findings",
        "The latest diagnosis",
        [Column("verdict", "Verdict"), Column("explanation", "Finding")],
        script("findings", corpus=corpus),
        size=_SIZE,
        width="full",
        empty=f"None yet. `nerpipe diagnose --corpus {corpus}` says how well the model fits.",
    )
    panels = [_runs(scene), rejects, findings]
    return Page("Status", panels, "status", head="status.html", facts=fit, filters=())


def _runs(scene: Scene) -> Panel:
    """List the runs from the workspace, which also has those that left the database unchanged."""
    shown = [
        Column("run_id", "Run", "count"),
        Column("started_at", "Started", "day"),
        Column("command", "Command", is_minor=True),
        Column("status", "Outcome"),
        Column("kept", "New", "count"),
        Column("duplicate", "Known", "count", is_minor=True),
        Column("rejected", "Rejected", "count"),
    ]
    # A report leaves out the errors, because they name folders and servers and it gets passed
    # around.
    if not scene.is_snapshot and any(run.errors for run in scene.runs):
        shown.append(Column("errors", "Errors"))
    rows = [
        msgspec.structs.asdict(run) | {"errors": " ".join(run.errors)}
        for run in reversed(scene.runs)
    ]
    return Panel("runs", "Runs", shown, rows=rows, width="full", empty="No run is on record.")
