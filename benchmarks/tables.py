"""Markdown tables."""

from collections.abc import Iterable, Sequence


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        cells = [*row, *[""] * (len(header) - len(row))]
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)


def agreement(ours: Iterable[Iterable[object]], theirs: Iterable[Iterable[object]]) -> float:
    """The F1 of one's findings against the other's. Each has a list for every text."""
    one, other = ({(n, item) for n, some in enumerate(f) for item in some} for f in (ours, theirs))
    return 2 * len(one & other) / (len(one) + len(other) or 1)
