"""A Dask preload module: extraction then fails on texts that ask for it."""

import os
import signal
from pathlib import Path

from nerpipe.extract import shard as extract_shard

RAISES = "This invented text raises."
KILLS = "This invented text kills."
KILLS_ONCE = "This invented text kills unless there is a file at "
_mention_columns = extract_shard.mention_columns


def mention_columns(texts, *rest):
    for text in texts.strings:
        if text == RAISES:
            raise ValueError("poisoned")
        if text.startswith(KILLS_ONCE) and not (mark := Path(text[len(KILLS_ONCE) :])).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if text == KILLS:
            os.kill(os.getpid(), signal.SIGKILL)
    return _mention_columns(texts, *rest)


def dask_setup(worker):
    extract_shard.mention_columns = mention_columns
