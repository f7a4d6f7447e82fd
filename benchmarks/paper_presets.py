"""Waldis and Mazzola's variants as trials. By default, the networks have their published size."""

import argparse
from pathlib import Path
from typing import Any

from benchmarks.trials import Trial

LSTMS = ["base", "multi", "input-drop", "norm", "norm-flair"]
TRANSFORMERS = ["bert", "distilbert", "roberta"]
# These are the smallest batches that the paper tried for LSTMs, which need fewer epochs.
QUICKER_LSTM = {"batch_tokens": 5000, "sampling_noise": 0.05}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--glove", help="a file or spacy:NAME; default: the file in DATA/vectors")
    parser.add_argument(
        "--units", type=int, metavar="N", help="in each LSTM layer; rows get names like base-N"
    )


def glove_file(data: Path) -> str:
    return str(min(data.glob("vectors/glove*")))


def paper_trial(
    preset: str, options: argparse.Namespace, lstm: dict[str, Any], transformer: dict[str, Any]
) -> Trial:
    """`lstm` or `transformer` changes the training settings, unless --full asks for the paper's."""
    shorter = lstm if preset in LSTMS else transformer
    changes: dict[str, Any] = {"training": {} if options.full else shorter}
    name = preset
    if preset in LSTMS:
        changes["encoder"] = {"name": options.glove or glove_file(options.data)}
        if options.units:
            changes["encoder"]["hidden_width"] = options.units
            # The row has its own name, so that a finished model of another size is not reused.
            name = f"{preset}-{options.units}"
    return Trial(name, preset, changes)
