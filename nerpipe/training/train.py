"""Train a model on files of examples, and write its folder."""

import logging
import os
from itertools import count
from pathlib import Path
from typing import Any

import xxhash

from nerpipe.errors import NerpipeError
from nerpipe.examples.reading import read_examples
from nerpipe.files.atomic import delete
from nerpipe.files.transfer import cache_folder, copy_folder, list_names, producing
from nerpipe.files.urls import is_url
from nerpipe.models.devices import choose_device
from nerpipe.models.folder import DESCRIPTION
from nerpipe.models.saving import save_model
from nerpipe.text.words import Indices
from nerpipe.training.card import training_command, write_card
from nerpipe.training.fitting import fit_network, settings_of
from nerpipe.training.ranking import TermsTrainer, fellow_recipes
from nerpipe.training.recipe import Recipe
from nerpipe.training.splits import Examples, read_split

log = logging.getLogger(__name__)


def check_out(out: str | Path) -> str:
    """Return the absolute location for a new model.

    It must be new or empty, or hold an older model.
    """
    out = str(out).rstrip("/") if is_url(str(out)) else os.path.abspath(os.path.expanduser(out))
    existing = list_names(out)
    if existing is None or (existing and DESCRIPTION not in existing):
        raise NerpipeError(f"{out}: this exists and is no model. Give --out a new or empty folder.")
    return out


def train(
    recipe: Recipe,
    *,
    train_data: list[str],
    dev_data: list[str] | None,
    out: str | Path,
    device: str = "auto",
    titles: Indices | None = None,
) -> dict[str, Any]:
    """Write the model to `out`, and return the facts that its card states."""
    out = check_out(out)
    name = out.rpartition("/")[2]
    torch_device = choose_device(device)
    checkpoints = Path(f"{out}.checkpoint")
    if is_url(out):
        checkpoints = cache_folder() / "checkpoints" / xxhash.xxh3_64_hexdigest(out.encode())

    if recipe.ranker:
        trainer = TermsTrainer(
            recipe=recipe, device=torch_device, checkpoints=checkpoints, titles=titles
        )
        dev = Examples(read_examples(dev_data), dev_data) if dev_data else None
        model, recipe, facts = trainer.fit(Examples(read_examples(train_data), train_data), dev)
    else:
        parts = read_split(recipe, train_data, dev_data)
        model, recipe, facts = fit_network(
            recipe, *parts, device=torch_device, checkpoints=checkpoints
        )
    facts["command"] = training_command(recipe, train_data, dev_data, name)
    _keep_aside(out)
    with producing(out, last=DESCRIPTION) as folder:
        folder.mkdir()
        fellows = [one.encoder.table() for one in fellow_recipes(recipe)]
        settings = settings_of(recipe) | ({"fellows": fellows} if fellows else {})
        save_model(model, folder, {"name": name} | settings)
        write_card(folder, name, recipe, model, facts)
    delete(checkpoints)
    return facts


def _keep_aside(out: str) -> None:
    """If `out` already holds a model, keep a copy beside it. It may have taken days to train."""
    if DESCRIPTION not in (list_names(out) or []):
        return
    aside = next(name for n in count(1) if list_names(name := f"{out}.old-{n}") == [])
    copy_folder(out, aside)
    log.warning("%s held a model. That one is kept as %s.", out, aside)
