"""What the model benchmarks share: training that is not done twice."""

import argparse
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from nerpipe.models.folder import DESCRIPTION
from nerpipe.training.recipe import load_recipe
from nerpipe.training.train import train


@dataclass(frozen=True)
class Trial:
    name: str
    preset: str
    changes: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Trained:
    folder: Path
    facts: dict[str, Any]
    description: dict[str, Any]

    @property
    def size(self) -> str:
        """What a reader needs to weigh the row."""
        encoder, facts = self.description["encoder"], self.facts
        name = encoder.get("name", "").rpartition("/")[2].removesuffix(".gz") or "cnn"
        if encoder["kind"] == "lstm":
            name = f"LSTM {encoder['depth']} × {encoder['hidden_width']}"
        cost = f"{facts['cpu_seconds'] / 60:.0f} CPU-min"
        if not facts["device"].startswith("CPU"):
            cost = f"{facts['seconds'] / 60:.1f} min on {facts['device']}"
        sentences = f"{facts['train']['sentences']:,} sentences"
        return f"{name}, {sentences}, {len(facts['curve'])} epochs, {cost}"


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that docs/data.md lays out")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), metavar="DIR")
    parser.add_argument("--full", action="store_true", help="every row, at its published size")
    parser.add_argument("--rows", nargs="+", metavar="NAME", help="train only these")
    parser.add_argument("--threads", type=int, default=1, metavar="N")
    parser.add_argument("--device", default="auto")
    return parser


def start(options: argparse.Namespace, name: str) -> Path:
    """Returns the benchmark's own folder."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nerpipe").setLevel(logging.INFO)
    torch.set_num_threads(options.threads)
    folder = options.work.absolute() / (f"{name}-full" if options.full else name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def trained(
    trial: Trial,
    train_data: list[str],
    dev_data: list[str],
    work: Path,
    options: argparse.Namespace,
) -> Trained | None:
    """A finished model is reused, and a killed run goes on. None if --rows leaves it out."""
    folder = work / trial.name
    if not (folder / DESCRIPTION).exists():
        if options.rows and trial.name not in options.rows:
            return None
        recipe = load_recipe(trial.preset, changes=trial.changes)
        train(recipe, train_data=train_data, dev_data=dev_data, out=folder, device=options.device)
    facts, description = ((folder / name).read_bytes() for name in ("training.json", DESCRIPTION))
    return Trained(folder, json.loads(facts), json.loads(description))
