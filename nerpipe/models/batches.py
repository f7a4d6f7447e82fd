"""Cut sentences into windows, and pack windows end to end into batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.spans import ranges
from nerpipe.text.words import Indices

CNN_WINDOW = 255
_CONTEXT = 8


@dataclass(frozen=True)
class Windows:
    """Token ranges. A long sentence has overlapping windows whose cores tile it exactly."""

    start: Indices
    end: Indices
    core_start: Indices
    core_end: Indices

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Indices | slice) -> Self:
        edges = (self.start, self.end, self.core_start, self.core_end)
        return type(self)(*(edge[chosen] for edge in edges))

    @property
    def lengths(self) -> Indices:
        return self.end - self.start


def window_sizes(encoder_window: int, max_span: int) -> tuple[int, int]:
    """The size of a window, and of the margins around its core."""
    margin = max_span + _CONTEXT
    return max(encoder_window, 3 * margin), margin


def cut_windows(sentence_edges: Indices, *, size: int, margin: int) -> Windows:
    """A span belongs to the window whose core holds its first token, so it is found once."""
    first, stop = sentence_edges[:-1], sentence_edges[1:]
    step = np.where(stop - first <= size, size, size - 2 * margin)
    counts = -((first - stop) // step)
    first, stop, step = (np.repeat(values, counts) for values in (first, stop, step))
    core_start = (first + step * ranges(np.zeros_like(counts), counts)).astype(np.int64)
    core_end = np.minimum(core_start + step, stop)
    return Windows(
        np.maximum(core_start - margin, first),
        np.minimum(core_end + margin, stop),
        core_start,
        core_end,
    )


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Rows are tokens. An empty row follows each window and keeps it apart from the next."""

    windows: Windows
    first_row: Indices
    token: Indices
    """For each row, its token in the sequence; 0 in an empty row."""
    tokens_left: Indices
    """How many tokens the row's window has from it on; 0 in an empty row."""
    in_core: NDArray[np.bool_]

    @property
    def filled(self) -> NDArray[np.bool_]:
        return self.tokens_left > 0

    def neighbours(self, distance: int) -> Indices:
        """For each row in turn: the row this far before it, itself, and the row this far after it.

        Where its window has no such row, the number is that of the row after the batch's last.
        """
        n_rows = len(self.token)
        rows = np.full((n_rows, 3), n_rows)
        reaching = np.flatnonzero(self.tokens_left > distance)
        rows[:, 1] = np.arange(n_rows)
        rows[reaching, 2], rows[reaching + distance, 0] = reaching + distance, reaching
        return rows.ravel()

    def owned_spans(self, max_span: int) -> NDArray[np.bool_]:
        """[row, length - 1]: the spans that this batch answers for."""
        return (np.arange(max_span) < self.tokens_left[:, None]) & self.in_core[:, None]


def pack_batches(
    windows: Windows, n_rows: int, *, pad: bool = False, most_windows: int | None = None
) -> Iterator[Batch]:
    """Batches of at most `n_rows` rows, or one window if that is longer. `pad` fills them up."""
    rows_so_far = np.concatenate([[0], (windows.lengths + 1).cumsum()])
    start = 0
    while start < len(windows):
        end = max(
            start + 1, int(rows_so_far.searchsorted(rows_so_far[start] + n_rows, "right")) - 1
        )
        end = min(end, start + (most_windows or end))
        first_row = rows_so_far[start : end + 1] - rows_so_far[start]
        yield _pack(windows[start:end], first_row[:-1], max(first_row[-1], n_rows if pad else 0))
        start = end


def _pack(windows: Windows, first_row: Indices, n_rows: int) -> Batch:
    lengths = windows.lengths
    rows = ranges(first_row, lengths)
    token, tokens_left = np.zeros((2, n_rows), np.int64)
    token[rows] = ranges(windows.start, lengths)
    tokens_left[rows] = np.repeat(windows.end, lengths) - token[rows]
    in_core = np.zeros(n_rows, np.bool_)
    core_row = first_row + windows.core_start - windows.start
    in_core[ranges(core_row, windows.core_end - windows.core_start)] = True
    return Batch(
        windows=windows, first_row=first_row, token=token, tokens_left=tokens_left, in_core=in_core
    )
