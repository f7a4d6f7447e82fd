"""Load titles, label corpora with them, and make silver data."""

from datetime import date
from typing import Any

from nerpipe.tasks.artifacts import show_table
from nerpipe.tasks.locations import as_list, location, locations, open_workspace
from nerpipe.tasks.stage import stage


@stage
def load_titles(files: str | list[str], workspace: str | None) -> int:
    from nerpipe.ingest import titles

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
    from nerpipe.learn import label as labelling

    counts = labelling.label(
        open_workspace(workspace),
        as_list(corpus),
        location("out", out),
        part=part,
        since=since,
        before=before,
        tagger=_tagger(tagger),
    )
    show_table(f"Examples of {', '.join(as_list(corpus))} ({part or 'all'})", counts)
    return counts


@stage
def augment(
    train: str | list[str],
    out: str,
    *,
    sources: str | list[str] | None,
    corpus: str | list[str] | None,
    tagger: str | None,
    workspace: str | None,
    **choices: Any,
) -> int:
    from nerpipe.learn import augment as augmenting

    made = augmenting.augment(
        open_workspace(workspace),
        sources=locations("sources", sources),
        corpora=as_list(corpus),
        train=locations("train", train),
        out=location("out", out),
        tagger=tagger and _tagger(tagger),
        **choices,
    )
    show_table("Patterns of the training terms", made.pop("patterns"))
    show_table("Silver data", made)
    return made["spans"]


def _tagger(name: str) -> str:
    return name if name in ("bundled", "stanza") else location("tagger", name)
