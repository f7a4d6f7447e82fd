"""An invented task that any model can learn in seconds, with nested spans of two types."""

import json
import random

from nerpipe.training.recipe import load_recipe
from nerpipe.training.train import train

PLACES = ["Arden", "Belmar", "Corvo", "Dunmore"]
FRAMES = ["She left {} today.", "We met at {}.", "{} was quiet.", "Rain fell on {} again."]
SMALL_CNN = {"buckets": 500, "embedding_width": 16, "width": 32, "depth": 2}
NO_DROPOUT = {"dropout": 0.0, "input_dropout": 0.0, "word_dropout": 0.0}


def toy_examples(count=96, seed=0, labels=("place", "org")):
    rng, (place, org) = random.Random(seed), labels
    for number in range(count):
        frame, name = rng.choice(FRAMES), rng.choice(PLACES)
        phrase = name + rng.choice(["", " Bank", " Water Board"])
        start = frame.index("{}")
        spans = [[start, start + len(name), place]]
        spans += [[start, start + len(phrase), org]] if phrase != name else []
        yield {"doc": f"toy-{number}", "text": frame.format(phrase), "spans": spans}


def write_examples(file, examples):
    file.write_text("".join(json.dumps(example) + "\n" for example in examples))
    return str(file)


def train_toy(folder, preset="fast", examples=None, **changes):
    """Returns the model's folder and the facts of its training."""
    folder.mkdir(exist_ok=True)
    data = write_examples(folder / "toy.jsonl", examples or toy_examples())
    if preset == "fast":
        changes["encoder"] = SMALL_CNN | NO_DROPOUT | changes.get("encoder", {})
    changes["training"] = {"epochs": 6, "batch_tokens": 64} | changes.get("training", {})
    recipe = load_recipe(preset, changes=changes)
    facts = train(recipe, train_data=[data], dev_data=[data], out=folder / "model", device="cpu")
    return folder / "model", facts


def found(model, text):
    return {(mention.surface, mention.label) for mention in model.extract([text])[0]}
