"""The whole loop: titles, label, train, evaluate, extract."""

from prefect import flow

from nerpipe.tasks import models


@flow
def retrain(
    corpus: str,
    titles: list[str] | str | None = None,
    store: str | None = None,
    preset: str = "concepts",
    config: str | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    tagger: str = "bundled",
    workspace: str | None = None,
) -> None:
    """Train a concept model on a corpus, and switch to it if it scores no worse.

    Args:
        corpus: A corpus that has been ingested.
        titles: Title lists or dumps to load first; by default, those already loaded.
        store: A folder or URL for the examples and the new model; by default, in the workspace.
            A GPU worker on another machine needs a URL.
        preset: The recipe to start from.
        config: A TOML file of changes to the preset.
        encoder: A Hugging Face encoder's name or folder.
        epochs: By default, the preset's.
        seed: By default, the preset's.
        tagger: bundled, stanza, or a tagger's folder.
        workspace: By default, the one that `nerpipe serve` was given.
    """
    models.retrain(
        corpus,
        titles=titles,
        store=store,
        preset=preset,
        tagger=tagger,
        workspace=workspace,
        config=config,
        encoder=encoder,
        epochs=epochs,
        seed=seed,
    )
