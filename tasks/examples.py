"""Load titles, and label corpora with them."""

from datetime import date

from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import as_list, location, locations, open_workspace
from nerpipe.tasks.stage import stage


@stage
def load_titles(files: str | list[str], workspace: str | None) -> int:
    from nerpipe.pipeline import titles

    count = titles.load_titles(open_workspace(workspace), locations("files", files))
    show_table("Titles", {"titles": count})
    return count


@stage
def label(
    corpus: str | list[str],
    out: str,
    *,
    part: str | None,
    since: date | None = None,
    before: date | None = None,
    tagger: str,
    workspace: str | None,
) -> dict[str, int]:
    from nerpipe.pipeline import label as labelling

    counts = labelling.label(
        open_workspace(workspace),
        as_list(corpus),
        location("out", out),
        part=part,
        since=since,
        before=before,
        tagger=tagger if tagger in ("bundled", "stanza") else location("tagger", tagger),
    )
    show_table(f"Examples of {', '.join(as_list(corpus))} ({part or 'all'})", counts)
    return counts
