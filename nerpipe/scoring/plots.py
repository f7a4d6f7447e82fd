"""Draw an evaluation as charts."""

from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.plotting import plot
from nerpipe.scoring.counts import Counts
from nerpipe.scoring.evaluation import NO_SPAN, Evaluation

_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def plot_evaluation(result: Evaluation, folder: Path) -> None:
    _bars(folder / "by-type.png", "By type", result.by_type)
    _bars(folder / "by-length.png", "By length in words", result.by_length)
    _bars(folder / "by-level.png", "By nested level", result.by_level)
    _bars(folder / "by-novelty.png", "Seen and unseen in training", result.by_novelty)
    f1 = {key: round(100 * (c.f1 or 0)) for key, c in result.by_type_and_length.items() if c.gold}
    lengths = sorted({length for _, length in f1})
    with plot(folder / "by-type-and-length.png", "F1 by type and length in words") as axes:
        _grid(axes, f1, list(result.by_type), lengths, shade=np.array)
    labels = [*result.by_type, NO_SPAN]
    with plot(folder / "confusion.png", "Confusion", size=(7, 5)) as axes:
        _grid(axes, result.confusion, labels, labels, shade=np.log1p)
        axes.set(ylabel="gold", xlabel="found")


def _bars(file: Path, title: str, groups: dict[Any, Counts]) -> None:
    groups = {key: counts for key, counts in groups.items() if counts.gold}
    places = np.arange(len(groups))
    with plot(
        file, f"{title} (gold spans in brackets)", size=(max(7, len(groups) / 1.6), 4)
    ) as axes:
        for shift, (measure, name) in enumerate(_MEASURES.items(), -1):
            heights = [100 * (getattr(counts, measure) or 0) for counts in groups.values()]
            axes.bar(places + 0.27 * shift, heights, 0.27, label=name)
        names = [f"{key}".replace(", ", ",\n") + f"\n({c.gold:,})" for key, c in groups.items()]
        axes.set_xticks(places, names)
        axes.set(ylim=(0, 100), ylabel="%")
        axes.figure.legend(loc="outside lower center", ncols=len(_MEASURES))


def _grid(
    axes: Any, cells: dict[Any, int], rows: list[Any], columns: list[Any], shade: Any
) -> None:
    values = np.array([[cells.get((row, column), np.nan) for column in columns] for row in rows])
    shades = shade(values)
    axes.imshow(shades, cmap="Blues", aspect="auto", vmin=0)
    axes.set_xticks(range(len(columns)), map(str, columns))
    axes.set_yticks(range(len(rows)), map(str, rows))
    for y, x in np.argwhere(~np.isnan(values)):
        colour = "white" if shades[y, x] > 0.6 * np.nanmax(shades) else "black"
        axes.text(x, y, f"{values[y, x]:,.0f}", ha="center", va="center", color=colour)
