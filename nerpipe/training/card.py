"""Write the model card, which reports a training run's data, settings and scores."""

import json
import shlex
from pathlib import Path
from typing import Any

import tomli_w

from nerpipe.models.model import Model
from nerpipe.plotting import plot
from nerpipe.training.recipe import Recipe

_CURVE, _CHANGES = "learning-curve.png", "changes.toml"


def write_card(
    folder: Path, name: str, recipe: Recipe, model: Model, facts: dict[str, Any]
) -> None:
    card = recipe.card
    lines = [
        f"# {name}",
        "",
        *([card.summary, ""] if card.summary else []),
        f"A nerpipe model for language `{model.language}`, from the preset `{recipe.preset}`: the "
        f"`{recipe.encoder.kind}` encoder with the `{recipe.head.kind}` head, "
        f"{facts['parameters']:,} parameters. `model.json` has every setting.",
        "",
        f"- Labels: {', '.join(f'`{label}`' for label in model.labels)}",
        f"- Longest span: {model.network.max_span} tokens",
        f"- Thresholds, by length in words: {', '.join(map(str, model.thresholds))}",
        *([_ranker_line(facts["ranker"])] if model.ranker else []),
        *(
            [f"- Started from: {recipe.earlier.id}, whose licence applies too"]
            if recipe.earlier
            else []
        ),
        f"- Licence: {card.licence or 'not stated; that of the training data applies'}",
        "",
        "## Data",
        "",
        "| | Files | Sentences | Tokens | Spans | Spans out of the model's reach | Fingerprint |",
        "|---|---|--:|--:|--:|---|---|",
        _data_row("Training", facts["train"]),
        _data_row("Validation", facts["dev"]),
        "",
        *(f"- {credit}" for credit in card.credits),
        *([""] if card.credits else []),
        "## Training",
        "",
        "This command repeats it, with each file named without its folder. The same data has the same "
        "fingerprint.",
        "",
        f"    {facts['command']}",
        "",
        f"{facts['seconds']:,} s on {facts['device']}, with seed {recipe.training.seed}. The weights "
        f"are those of epoch {facts['best_epoch']}. As stored, they score "
        f"{100 * facts['micro_f1']:.1f} micro F1 and {100 * facts['macro_f1']:.1f} macro F1 over "
        "span lengths on the validation data. The epoch and thresholds were chosen on that data, so "
        "expect less on other text.",
        "",
        f"![The learning curve]({_CURVE})",
        "",
        "| Epoch | Loss | Micro F1 | Macro F1 |",
        "|--:|--:|--:|--:|",
        *(
            f"| {point['epoch']} | {point['loss']:.4f} | {100 * point['micro']:.1f} "
            f"| {100 * point['macro']:.1f} |"
            for point in facts["curve"]
        ),
    ]
    (folder / "README.md").write_text("\n".join(lines) + "\n", "utf-8")
    (folder / "training.json").write_text(json.dumps(facts, indent=2) + "\n", "utf-8")
    if changes := _changes(recipe):
        (folder / _CHANGES).write_text(tomli_w.dumps(changes), "utf-8")
    _draw_curve(folder / _CURVE, facts["curve"], facts["best_epoch"])


def training_command(recipe: Recipe, train: list[str], dev: list[str] | None, name: str) -> str:
    """Return a command that repeats the training.

    It names files without their folders, because the card is passed around with its model.
    """

    def named(option: str, sources: list[str] | None) -> list[str]:
        return [option, *(one.rstrip("/").rpartition("/")[2] for one in sources)] if sources else []

    words = [
        "nerpipe",
        "train",
        "--preset",
        recipe.preset,
        *named("--train", train),
        *named("--dev", dev),
    ]
    words += named("--start-from", [str(recipe.earlier.path)] if recipe.earlier else None)
    words += ["--config", f"{name}/{_CHANGES}"] * bool(_changes(recipe))
    return shlex.join([*words, "--seed", str(recipe.training.seed), "--out", f"{name}-again"])


def _changes(recipe: Recipe) -> dict[str, Any]:
    """Return the user's changes to the preset, without `start_from` and without empty values.

    TOML can't hold None, and the card's command gives `start_from` as an option.
    """

    def given(table: dict[str, Any]) -> dict[str, Any]:
        inner = {key: given(one) if isinstance(one, dict) else one for key, one in table.items()}
        return {key: one for key, one in inner.items() if one not in (None, {})}

    return given(recipe.changes | {"start_from": None})


def _draw_curve(file: Path, curve: list[dict[str, float]], best_epoch: int) -> None:
    epochs = [point["epoch"] for point in curve]
    with plot(file, "Learning curve", size=(6, 3.5)) as axes:
        for average in ("micro", "macro"):
            scores = [100 * point[average] for point in curve]
            axes.plot(epochs, scores, marker=".", label=f"{average} F1")
        axes.axvline(best_epoch, color="black", linewidth=0.6, label="kept")
        axes.set(xlabel="epoch", ylabel="validation F1")
        axes.locator_params("x", integer=True)
        losses = axes.twinx()
        losses.plot(epochs, [point["loss"] for point in curve], ".:", color="grey", label="loss")
        losses.set(ylabel="training loss", ylim=(0, None))
        axes.figure.legend(loc="outside lower center", ncols=4)


def _ranker_line(facts: dict[str, Any]) -> str:
    return (
        f"- Ranker: the spans above the threshold are only candidates. It was fitted on "
        f"{facts['folds']} folds, each read by a span model that had not seen it, and their lists "
        f"of outermost terms score {100 * facts['f1']:.1f} F1"
    )


def _data_row(role: str, data: dict[str, Any]) -> str:
    unreachable = "; ".join(f"{count:,} {cause}" for cause, count in data["unreachable"].items())
    counts = " | ".join(f"{data[key]:,}" for key in ("sentences", "tokens", "spans"))
    cells = [role, ", ".join(data["files"]), counts, unreachable or "none", data["fingerprint"]]
    return f"| {' | '.join(cells)} |"
