"""Flows that make training examples, from Wikipedia titles or from part-of-speech patterns."""

from datetime import date
from typing import Literal

from prefect import flow

from nerpipe.tasks import examples


@flow
def titles(files: list[str] | str, workspace: str | None = None) -> int:
    """Load Wikipedia titles.

    Args:
        files: Title lists or MediaWiki dumps.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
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
        out: Where to write the examples, as a path or URL that ends in .jsonl or .jsonl.gz.
        part: Use only this part of a stable 80/10/10 split.
        since: Use only documents published on or after this day.
        before: Use only documents published before this day.
        tagger: The part-of-speech tagger, which is `bundled`, `stanza` or a tagger's folder.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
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
    """Make silver (automatically labelled) examples from the part-of-speech patterns of terms.

    Args:
        train: Examples whose terms give the patterns.
        out: Where to write the examples, as a path or URL that ends in .jsonl or .jsonl.gz.
        sources: Files of text to mark.
        corpus: Corpora to mark.
        patterns: How many of the commonest patterns to use.
        share: The share of the matches to mark.
        seed: The random seed that chooses which matches are marked.
        language: The language of the examples and the text.
        tagger: The part-of-speech tagger, which is `stanza`, `bundled` or a tagger's folder. The
            default is `stanza`, if it has models.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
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
