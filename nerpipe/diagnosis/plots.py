"""A diagnosis as pictures."""

from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.diagnosis.analyses import Row
from nerpipe.plotting import plot

_MOST_BARS = 15


def plot_diagnosis(tables: dict[str, list[Row]], folder: Path) -> None:
    terms = tables["terms"]
    with plot(folder / "frequency.png", "How common the terms' words are") as axes:
        for name in ("gold", "predicted"):
            if rates := sorted(
                r["per_million"] for r in terms if r[f"is_{name}"] and r["per_million"]
            ):
                axes.plot(np.linspace(0, 100, len(rates)), rates, label=name)
                axes.legend()
        axes.set(xlabel="% of the terms, rarest first", ylabel="uses in a million words")
        axes.set_yscale("symlog", linthresh=1)
    with plot(folder / "overlap.png", "Terms that share a word with a training term") as axes:
        sets = tables["term_sets"]
        _bars(axes, sets, "term_set", {"overlapping": "share"})
        axes.set(xlim=(0, 1))
    with plot(folder / "patterns.png", "Terms by their parts of speech") as axes:
        columns = {f"n_{name}": name for name in ("gold", "predicted", "right")}
        _bars(axes, tables["patterns"], "pattern", columns)
    with plot(folder / "occurrences.png", "Occurrences of the terms most often missed") as axes:
        worst = sorted(terms, key=lambda row: (-row["missed"], -row["found"]))
        _bars(axes, worst, "term", {"found": "found", "missed": "missed"})
    with plot(folder / "curve.png", "As sentences accumulate") as axes:
        _curve(axes, tables["curve"])
    if changes := [row | {"bar": f"{row['change']} {row['unit']}"} for row in tables["comparison"]]:
        with plot(folder / "comparison.png", "From the model to the other") as axes:
            _bars(axes, changes, "bar", {"n": "all", "n_right": "right"})


def _bars(axes: Any, rows: list[Row], key: str, columns: dict[str, str]) -> None:
    rows = rows[:_MOST_BARS]
    filled = [name for name in columns if any(row.get(name) is not None for row in rows)]
    for index, name in enumerate(filled):
        places = np.arange(len(rows)) + 0.8 * (index + 0.5) / len(filled) - 0.4
        axes.barh(places, [row[name] or 0 for row in rows], 0.8 / len(filled), label=columns[name])
    axes.set_yticks(range(len(rows)), [row[key][:40] for row in rows])
    axes.invert_yaxis()
    if len(filled) > 1:
        axes.legend()


def _curve(axes: Any, points: list[Row]) -> None:
    sentences = [point["sentences"] for point in points]
    axes.set(xlabel="sentences")
    if not any("n_gold" in point for point in points):
        axes.plot(sentences, [point["n_predicted"] for point in points])
        axes.set(ylabel="distinct terms")
        return
    for name, of in (("precision", "n_predicted"), ("recall", "n_gold")):
        axes.plot(sentences, [p["n_right"] / max(p[of], 1) for p in points], label=name)
    axes.plot(sentences, [point["f1"] or 0 for point in points], label="F1")
    axes.set(ylim=(0, 1))
    axes.legend()
