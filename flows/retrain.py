"""The whole loop: titles, label, train, evaluate, extract."""

from prefect import flow

from nerpipe.flows.corpora import extract
from nerpipe.tasks import candidates, examples, models, pools
from nerpipe.tasks.locations import locations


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
    plan = candidates.plan_retraining(corpus, store, workspace)
    changes = models.read_changes(
        preset, config=config, encoder=encoder, epochs=epochs, seed=seed, language=plan.language
    )
    if titles:
        examples.load_titles(locations("titles", titles), workspace)
    for part, file in plan.examples.items():
        examples.label(corpus, file, part=part, tagger=tagger, workspace=workspace)

    train, dev = [plan.examples["train"]], [plan.examples["dev"]]
    pool = pools.fit_in_a_pool(preset, changes, train, dev, plan.candidate)
    models.check_model(plan.candidate, pool)

    winner = candidates.adopt_if_no_worse(
        corpus,
        plan.candidate,
        candidate_f1=models.evaluate(plan.candidate, plan.examples["test"]),
        current_f1=models.evaluate(plan.current, plan.examples["test"]),
        workspace=workspace,
    )
    extract(corpus, model=winner, workspace=workspace)
