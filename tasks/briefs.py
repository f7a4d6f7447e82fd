"""Attach a refresh's brief to its flow run, and emit an event for each watched term it found."""

from pathlib import Path

from prefect import get_run_logger
from prefect.events import emit_event

from nerpipe import api
from nerpipe.brief.writing import render_brief
from nerpipe.errors import NerpipeError
from nerpipe.tasks.artifacts import show_page

WATCH_EVENT = "nerpipe.watched.mentioned"


def send_brief(corpus: str, workspace: str | Path | None) -> None:
    try:
        brief = api.brief(corpus, workspace=workspace)
    except NerpipeError as error:  # A first run may have published nothing.
        get_run_logger().warning("There is no brief: %s", error)
        return
    show_page(f"Brief of {corpus}", render_brief(brief, "markdown"))
    for item in brief["watched"]:
        if item["doc_freq"]:
            resource = {
                "prefect.resource.id": f"nerpipe.corpus.{corpus}",
                "prefect.resource.name": corpus,
                "nerpipe.term": item["term"],
            }
            emit_event(WATCH_EVENT, resource, payload=item | {"run_id": brief["run_id"]})
