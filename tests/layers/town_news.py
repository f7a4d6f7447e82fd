"""Invented news whose names the `ruler` pipeline knows, and a student that learns them in seconds."""

import random

from tests.pipeline.invented import json_lines

SMALL_STUDENT = """
[encoder]
buckets = 500
embedding_width = 16
width = 32
depth = 2
words = ""
pieces = ""

[training]
epochs = 6
batch_tokens = 256
"""
_FRAMES = [
    "{person} boarded the Sea Lark on day {n}.",
    "It rained in {place} for {n} days, {person} said.",
    "They say that the Harbour Trust has {n} boats in {place}.",
]


def town_news(count):
    rng = random.Random(0)

    def sentence():
        person, place = (
            rng.choice(["Mary Jones", "John Smith"]),
            rng.choice(["Arden", "Port Elva"]),
        )
        return rng.choice(_FRAMES).format(person=person, place=place, n=rng.randrange(1000))

    return json_lines({"text": " ".join(sentence() for _ in range(4))} for _ in range(count))
