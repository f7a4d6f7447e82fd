"""Warn, before the long work begins, if the disk may be too small for its results."""

import logging
import shutil
from pathlib import Path

log = logging.getLogger(__name__)
# These sizes were measured on English news with both bundled layers.
_SHARD_BYTES_A_CHAR, _PUBLISHED_BYTES_A_CHAR = 1.1, 6.5


def warn_of_small_disk(folder: Path, new_chars: float, all_chars: int, *, has_shards: bool) -> None:
    """Warn if the disk lacks room for the new shards and the published tables.

    The estimate covers the whole corpus's tables, because publishing writes them all anew before it
    drops the old ones.
    """
    needed = all_chars * _PUBLISHED_BYTES_A_CHAR + has_shards * new_chars * _SHARD_BYTES_A_CHAR
    if needed > (free := shutil.disk_usage(folder).free):
        log.warning(
            "%s: this run will need about %s MB more, and the disk has %s MB free. Free some space "
            "while it runs. If the disk fills up, finished shards are kept for the next run.",
            *(folder, f"{needed / 1e6:,.0f}", f"{free / 1e6:,.0f}"),
        )
