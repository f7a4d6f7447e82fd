"""Flows that make training examples from Wikipedia titles, and silver data."""

from datetime import date
from typing import Literal

from prefect import flow

from nerpipe.tasks import examples


@flow
def titles(files: list[str] | str, workspace: str | None = None) -> int:
    """Load Wikipedia titles.

    Args:
        files: Title lists or MediaWiki dumps.
        workspace: By default, the one that `nerpipe serve` was given.
    """
    return examples.load_titles(files, workspace)


@flow
def label(
    corpus: list[str] | str,
    out: str,
    part: Literal["train", "dev", "test"] | None = None,
    since: date | None = None,
    before: date | None = None,
    tagger: str = "bundled",
    workspace: str | None = None,
) -> dict[str, int]:
    """Make examples by marking the loaded titles in corpora.

    Args:
        corpus: One corpus, or several of one language.
        out: A path or URL that ends in .jsonl or .jsonl.gz.
        part: One part of a stable 80/10/10 split.
        since: Only documents published on or after this day.
        before: Only documents published before this day.
        tagger: bundled, stanza, or a tagger's folder.
        workspace: By default, the one that `nerpipe serve` was given.
    """
    return examples.label(
        corpus, out, part=part, since=since, before=before, tagger=tagger, workspace=workspace
    )


@flow
def augment(
    train: list[str] | str,
    out: str,
    sources: list[str] | str | None = None,
    corpus: list[str] | str | None = None,
    patterns: int = 6,
    share: float = 0.5,
    seed: int = 0,
    language: str = "en",
    tagger: str | None = None,
    workspace: str | None = None,
) -> int:
    """Make silver examples from the part-of-speech patterns of terms.

    Args:
        train: Examples whose terms give the patterns.
        out: A path or URL that ends in .jsonl or .jsonl.gz.
        sources: Files of text to mark.
        corpus: Corpora to mark.
        patterns: How many of the commonest patterns to use.
        share: The share of the matches to mark.
        seed: It chooses those.
        language: The language of the examples and the text.
        tagger: stanza (the default, if it has models), bundled, or a tagger's folder.
        workspace: By default, the one that `nerpipe serve` was given.
    """
    return examples.augment(
        train,
        out,
        sources=sources,
        corpus=corpus,
        tagger=tagger,
        workspace=workspace,
        patterns=patterns,
        share=share,
        seed=seed,
        language=language,
    )
