"""Invented news of an invented county. Lists of words and names stand in for the two networks."""

import random
import re
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from nerpipe.extract import finders
from tests.answers.town import json_lines

NAMES = {
    "person": """Ada Quill|Ada B. Quill|Tom Quill|Quill|Sen. Quill|Ada|Nia Yarrow|Yarrow|Mike Oduya
    Michael Oduya|Grace Arden|Jon Reed|R-Ard|Ivo Zelensky|Ivo Zelenskiy""",
    "organisation": """County Water Board|CWB|Harbour Trust|Arden Herald|Herald|Fennel Corp|Fennel
    Department of Roads|Roads Department|White House|House|Tidecare|Fennel < & Son|Arden Company|AC""",
    "place": "Arden|Port Elva|NY",
}
CONCEPTS = "flood|flood barrier|barrier|ferry|tide act|senator|quiz|newsletter|budget|dredger|year"
PLUG = (
    "Ada Quill tops our quiz of the week and ten more stories that readers could not put down MORE"
)
QUOTATION = "We shall hold the flood barrier through this winter and every winter that follows it"
_FILLER = "reed marsh tide gull lock weir mill lane barn field wharf dune cliff brook ford heath"


def _finder(words_by_label, nests):
    labelled = {
        word.strip(): label
        for label, words in words_by_label.items()
        for word in re.split(r"[|\n]", words)
    }

    def find(texts):
        spans = sorted(
            (match.start(), -match.end(), label)
            for word, label in labelled.items()
            for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", texts.joined)
        )
        found, edge = [], 0
        for start, end, label in spans:
            # As a model would, take "Arden" for a person once the text has named Grace Arden.
            text = texts.strings[texts.text_of(start)]
            label = "person" if label == "place" and "Grace Arden" in text else label
            if nests or start >= edge:
                found.append((start, -end, label, 0.9))
                edge = -end
        return texts.name_spans(found, list(words_by_label))

    return SimpleNamespace(find=find, labels=list(words_by_label))


@contextmanager
def county_models():
    names, concepts = _finder(NAMES, False), _finder({"concept": f"{CONCEPTS}|Mike"}, True)
    with patch.object(
        finders, "_load", lambda source: names if source.folder.finds_names else concepts
    ):
        yield


def filler(seed, sentences=6):
    """Sentences that no other text has."""
    rng, words = random.Random(seed), _FILLER.split()
    return " ".join(f"A ferry {' '.join(rng.choices(words, k=20))}." for _ in range(sentences))


def article(title, text, day="2031-03-01", outlet="Arden Herald"):
    return {"id": title, "title": title, "date": day, "publication": outlet, "text": text}


def articles():
    for number in range(5):
        yield article(
            f"ada{number}",
            f"Ada Quill met Nia Yarrow on day {number}. Quill's plan won {number} votes.",
        )
    yield article(
        "middle", "Ada B. Quill signed. Ada Quill smiled, and Sen. Quill left. Ada waved."
    )
    yield article("tom", "The senator Tom Quill sailed to Port Elva. Quill was sick.", "2031-05-02")
    yield article(
        "open",
        "Yarrow said little. Nia Yarrow (NY), Jon Reed, R-Ard, and the senator Mike Oduya agreed.",
    )
    yield article(
        "nickname", "Michael Oduya spoke in Arden. Ivo Zelensky and Ivo Zelenskiy are one."
    )
    yield article("visit", "The senator Mike Oduya left, and the senator Mike Oduya came back.")
    yield article("grace", "Grace Arden sang. Arden bowed.")
    yield article(
        "board",
        "The County Water Board (CWB) met this year. The CWB sued Fennel Corp, and Fennel paid.",
    )
    yield article(
        "roads",
        "The Department of Roads told the White House. The Roads Department told the House.",
    )
    yield article(
        "care",
        "Tidecare passed, and Fennel < & Son cheered. The Harbour Trust will kick the can again.",
    )
    yield article(
        "act", "The tide act passed in Arden. They kick  the\ncan, but don't kick the cannon."
    )
    for number in range(5):
        day, outlet = f"2031-04-{1 + 5 * number:02}", f"Wire Client {number}"
        yield article(
            f"plug{number}",
            f"{filler(number)} The budget of {filler(-number - 1, 1)[:-1]} {PLUG} passed "
            f"{number} times in the end with a dredger.",
            day,
            "Coast Post",
        )
        yield article(
            f"quote{number}",
            f"{filler(10 + number)} She said this once. “{QUOTATION}.”",
            day,
            "Coast Post",
        )
        yield article(
            f"wire{number}",
            f"Client {number} reports. The Harbour Trust has a flood. {filler(20, 8 - number % 3)}",
            day,
            outlet,
        )


def refresh(project, *records, name="more.jsonl", corpus="news"):
    source = project.write(f"county/{name}", json_lines(records))
    with county_models():
        project.run(source, "--names", "names-en", corpus=corpus)
    return project
