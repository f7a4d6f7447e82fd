"""Make training examples, and train and diagnose models."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from nerpipe.api import corpora
from nerpipe.api.arguments import Location, Locations, as_list, given, open_workspace
from nerpipe.api.runner import DIRECTLY, Runner
from nerpipe.api.scoring import evaluate

log = logging.getLogger(__name__)


def label(
    corpus: Locations,
    out: Location,
    *,
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **options: Any,
) -> dict[str, int]:
    """Make training examples by marking the loaded Wikipedia titles in corpora.

    The examples are written to `out`, and `options` are those of `nerpipe label`. Returns the
    numbers of `documents`, `words` and `concepts` that were labelled.
    """
    from nerpipe.learn import label as labelling

    names = as_list(corpus)
    work = partial(labelling.label, open_workspace(workspace), names, str(out), **given(**options))
    counts = runner.step("label", work)
    runner.show(f"Examples of {', '.join(names)} ({options.get('part') or 'all'})", counts)
    return counts


def augment(
    train: Locations,
    out: Location,
    *,
    sources: Locations = None,
    corpus: Locations = None,
    workspace: Location | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Make silver (automatically labelled) examples from part-of-speech patterns.

    The patterns are learnt from the terms in `train`, and marked in the texts of `sources` and
    `corpus`. The examples are written to `out`. Returns the numbers of `documents`, `words` and
    `spans`, with the `tagger` and the `patterns` that were used.
    """
    from nerpipe.learn import augment as augmenting

    return augmenting.augment(
        open_workspace(workspace),
        sources=as_list(sources),
        corpora=as_list(corpus),
        train=as_list(train),
        out=str(out),
        **given(**options),
    )


def train(
    preset: str,
    train: Locations,
    out: Location,
    *,
    dev: Locations = None,
    device: str = "auto",
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **changes: Any,
) -> dict[str, Any]:
    """Train a model, save it in `out`, and return the facts that its model card states.

    `changes` override the preset, as the options of `nerpipe train` do. They are `config`,
    `encoder`, `epochs`, `seed`, `language` and `start_from`.
    """
    from nerpipe.training.recipe import gather_changes

    table = runner.step("read-changes", partial(gather_changes, preset, **given(**changes)))
    fit_somewhere = runner.fit or partial(fit, device=device, workspace=workspace)
    return fit_somewhere(preset, table, as_list(train), as_list(dev), str(out))


def fit(
    preset: str,
    changes: dict[str, Any],
    train: list[str],
    dev: list[str],
    out: str,
    *,
    device: str = "auto",
    workspace: Location | None = None,
) -> dict[str, Any]:
    """Do the training itself, and return the facts that the model's card states.

    This part of `train` may run on another machine, where the `config` file can't be read. So it
    takes `changes` that have already been read.
    """
    from nerpipe.training import train as training
    from nerpipe.training.recipe import load_recipe

    recipe = load_recipe(preset, changes=changes)
    titles = open_workspace(workspace).title_keys() if recipe.ranker else None
    return training.train(
        recipe, titles=titles, train_data=train, dev_data=dev, out=out, device=device
    )


def distil(
    teacher: Location,
    corpus: Locations,
    out: Location,
    *,
    words: int = 1_000_000,
    labels: Iterable[str] = (),
    preset: str | None = None,
    dev: Locations = None,
    device: str = "auto",
    workers: int = 0,
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **changes: Any,
) -> dict[str, Any]:
    """Train a fast model on the labels of a slow one, the teacher, and save it in `out`.

    The teacher labels `words` words of the corpora. `changes` override the preset, and are
    `config`, `epochs` and `seed`. Returns how well the two models agree, and the speed of each.
    """
    from nerpipe.learn import distilling
    from nerpipe.training.recipe import gather_changes, overlay

    opened, dev = open_workspace(workspace), as_list(dev)
    wanted = (str(teacher), as_list(corpus), str(out), as_list(labels), preset)
    plan = runner.step("plan-distilling", partial(distilling.plan_distilling, opened, *wanted))
    own = gather_changes(plan.preset, language=plan.language, **given(**changes))
    distilling.check_examples(dev)
    how: dict[str, Any] = {
        "words": words,
        "device": device,
        "workers": workers,
        "with_dev": not dev,
    }
    sizes = runner.step("teach", partial(distilling.make_examples, opened, plan, **how))
    runner.show("Words that the teacher labelled", sizes)
    fit_somewhere = runner.fit or partial(fit, device=device, workspace=workspace)
    table, examples = overlay(plan.changes(sizes["train"]), own), [plan.examples("train")]
    fit_somewhere(plan.preset, table, examples, dev or [plan.examples("dev")], plan.out)
    result = runner.step("compare", partial(distilling.compare_models, plan, device))
    flat = {name: value for name, value in result.items() if not isinstance(value, dict | list)}
    runner.show("Teacher and student", flat | result["agreement"])
    return result


def diagnose(
    data: Locations = None, *, workspace: Location | None = None, **options: Any
) -> tuple[dict[str, list[dict[str, Any]]], Path]:
    """Explain how far a model can be trusted on a corpus or on annotated examples.

    `options` are those of `nerpipe diagnose`. Returns the rows of each table of the diagnosis, by
    the table's name, and the folder that holds the plots.
    """
    from nerpipe.learn import diagnose as diagnosing

    return diagnosing.diagnose(open_workspace(workspace), data=as_list(data), **given(**options))


def retrain(
    corpus: str,
    *,
    titles: Locations = None,
    store: Location | None = None,
    preset: str = "concepts",
    tagger: str = "bundled",
    workspace: Location | None = None,
    runner: Runner = DIRECTLY,
    **changes: Any,
) -> bool:
    """Train a concepts model on a corpus, and switch the corpus to it if it scores no worse.

    The corpus is then refreshed in either case. `changes` are those that `train` takes. Returns
    whether the corpus switched.
    """
    from nerpipe.learn.retraining import adopt, is_no_worse, plan_retraining
    from nerpipe.training.recipe import gather_changes

    opened = open_workspace(workspace)
    plan = runner.step("plan-retraining", partial(plan_retraining, opened, corpus, store))
    changes = given(**changes) | {"language": plan.language}
    gather_changes(preset, **changes)  # A wrong setting is refused before the slow steps.
    if titles:
        count = runner.step("load-titles", partial(corpora.titles, titles, workspace=workspace))
        runner.show("Titles", {"titles": count})
    for part, file in plan.examples.items():
        label(corpus, file, part=part, tagger=tagger, workspace=workspace, runner=runner)
    examples = plan.examples
    where: dict[str, Any] = {"workspace": workspace, "runner": runner}
    train(preset, examples["train"], plan.candidate, dev=examples["dev"], **changes, **where)

    new, old = (
        show_scores(model, examples["test"], **where) for model in (plan.candidate, plan.current)
    )
    wins = is_no_worse(corpus, candidate_f1=new, current_f1=old)
    choice = {"current_f1": old, "candidate_f1": new, "switched": wins}
    runner.show(f"Choice of model for {corpus}", choice)
    winner = runner.step("adopt", partial(adopt, opened, plan.candidate)) if wins else None
    corpora.run(corpus, model=winner, names=plan.names if wins else None, **where)
    return wins


def show_scores(
    model: str, data: Locations, *, workspace: Location | None, runner: Runner
) -> float | None:
    """Evaluate a model as one step of a job, and show its scores.

    Returns the micro F1, or None if there was nothing to score.
    """
    from nerpipe.finders.kinds import locate_model

    result = runner.step("evaluate", partial(evaluate, model, data, workspace=workspace))
    folder, counts = locate_model(model), result.overall
    log.info(
        f"{folder.id} found {counts.found:,} spans, and {counts.right:,} of the {counts.gold:,} "
        "gold ones."
    )
    runner.show(f"Scores of {folder.description['name']}", {"model": folder.id} | result.summary())
    return counts.f1
