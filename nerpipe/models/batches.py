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
    """Ranges of tokens that a network reads at once.

    A long sentence is cut into windows that overlap. Each has a core with margins of context around
    it, and every token of the sentence is in exactly one core.
    """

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
    """Return the size of a window, and the size of each margin around its core."""
    margin = max_span + _CONTEXT
    return max(encoder_window, 3 * margin), margin


def cut_windows(sentence_edges: Indices, *, size: int, margin: int) -> Windows:
    """Cut sentences into windows.

    A span belongs to the window whose core holds its first token, so it is found only once.
    """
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
    """Windows laid end to end, with a row for each token.

    An empty row follows each window and keeps it apart from the next.
    """

    windows: Windows
    first_row: Indices
    token: Indices
    """For each row, the index of its token in the sequence. An empty row has 0."""
    tokens_left: Indices
    """For each row, how many tokens remain in its window, counting its own. An empty row has 0."""
    in_core: NDArray[np.bool_]

    @property
    def filled(self) -> NDArray[np.bool_]:
        return self.tokens_left > 0

    def neighbours(self, distance: int) -> Indices:
        """Return three row numbers for each row, all in one flat array.

        They are the row `distance` before it, the row itself, and the row `distance` after it. A
        neighbour outside the row's window gets the number one past the batch's last row.
        """
        n_rows = len(self.token)
        rows = np.full((n_rows, 3), n_rows)
        reaching = np.flatnonzero(self.tokens_left > distance)
        rows[:, 1] = np.arange(n_rows)
        rows[reaching, 2], rows[reaching + distance, 0] = reaching + distance, reaching
        return rows.ravel()

    def owned_spans(self, max_span: int) -> NDArray[np.bool_]:
        """Mark the spans that start in a core and end within its window, as [row, length - 1]."""
        return (np.arange(max_span) < self.tokens_left[:, None]) & self.in_core[:, None]


def pack_batches(
    windows: Windows, n_rows: int, *, pad: bool = False, most_windows: int | None = None
) -> Iterator[Batch]:
    """Yield batches of at most `n_rows` rows.

    A window that is longer than that gets a batch to itself. With `pad`, shorter batches are filled
    up with empty rows.
    """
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
