"""Markdown tables."""

from collections.abc import Iterable, Sequence


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        cells = [*row, *[""] * (len(header) - len(row))]
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
