"""Invented texts on four subjects that share no term."""

import random
import re

SUBJECTS = {
    "baking": ["sourdough", "sourdough starter", "gluten", "yeast", "rye flour", "proofing basket"],
    "clocks": ["escapement", "anchor escapement", "mainspring", "pendulum", "balance wheel"],
    "gardens": ["compost", "compost heap", "mulch", "rootstock", "seedling", "pruning shears"],
    "sea": ["keel", "bilge", "bilge pump", "mainsail", "rudder", "mooring buoy"],
}
FRAMES = [
    "We looked at the {} in the morning.",
    "A good {} takes some time, as people say.",
    "The {} and the {} were there last week.",
    "My friend asked a question about the {}.",
]


def subject_examples(subject, count=12):
    rng, terms = random.Random(subject), SUBJECTS[subject]
    for number in range(count):
        text = " ".join(frame.format(*rng.sample(terms, 2)) for frame in rng.sample(FRAMES, 4))
        spans = [[*m.span(), "term"] for term in terms for m in re.finditer(rf"\b{term}\b", text)]
        yield {"doc": f"{subject}-{number}", "domain": subject, "text": text, "spans": spans}
