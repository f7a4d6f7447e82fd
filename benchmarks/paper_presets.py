"""Waldis and Mazzola's variants as trials, at their size or at one that two cores can train."""

import argparse
from typing import Any

from benchmarks.trials import Trial

LSTMS = ["base", "multi", "input-drop", "norm", "norm-flair"]
TRANSFORMERS = ["bert", "distilbert", "roberta"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--glove", metavar="FILE", help="default: the one in DATA/vectors")


def paper_trial(preset: str, options: argparse.Namespace) -> Trial:
    changes: dict[str, Any] = {"encoder": {}}
    if preset in LSTMS:
        changes["encoder"]["name"] = options.glove or str(min(options.data.glob("vectors/glove*")))
    if not options.full:
        changes["encoder"] |= {"hidden_width": 64, "depth": 1}
        changes["training"] = {"epochs": 4, "batch_tokens": 2000, "learning_rate": 0.004}
    return Trial(preset, preset, changes)


def fits(preset: str, options: argparse.Namespace) -> bool:
    """A step takes a backward pass for each length, which puts pretrained encoders out of reach."""
    return options.full or preset in LSTMS[:-1]
