"""The set-up that all plots share. Figures are drawn without a screen or any global state."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nerpipe.files.atomic import replacing

_STYLE = {
    "text.parse_math": False,  # A label such as "$x$" is plain text, not a formula.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
}


@contextmanager
def plot(file: Path, title: str, *, size: tuple[float, float] = (7, 4)) -> Iterator[Any]:
    """Yield matplotlib axes to draw on, and then write the figure to `file` as a PNG."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=size, dpi=120, layout="constrained")
        axes = figure.subplots()
        axes.set_title(title)
        yield axes
        with replacing(file) as partial:
            figure.savefig(partial, format="png", metadata={"Software": None})
