"""The flow that loads titles, labels a corpus, trains and evaluates a model, and extracts."""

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
    """Train a concept model on a corpus, and switch to it if it is no worse than the current one.

    Args:
        corpus: A corpus that has been ingested.
        titles: Title lists or dumps to load first. By default, the loaded titles are used.
        store: A folder or URL for the examples and the new model. By default, they go in the
            workspace. A GPU worker on another machine needs a URL.
        preset: The recipe to start from.
        config: A TOML file of changes to the preset.
        encoder: A Hugging Face encoder's name or folder.
        epochs: How many epochs to train for. By default, the preset decides.
        seed: The random seed. By default, the preset decides.
        tagger: The part-of-speech tagger, which is `bundled`, `stanza` or a tagger's folder.
        workspace: The workspace's folder. By default, it is the one that `nerpipe serve` was given.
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
