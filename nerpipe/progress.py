"""Show progress bars on a terminal, but not when the output goes to a file or a log."""

from tqdm import tqdm


def progress_bar(description: str, *, unit: str, total: int | None = None, done: int = 0) -> tqdm:
    return tqdm(
        desc=description,
        unit=f" {unit}",
        unit_scale=True,
        total=total,
        initial=done,
        leave=False,
        disable=None,
    )
