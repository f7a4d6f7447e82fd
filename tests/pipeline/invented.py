"""Invented news and wiki pages, in the few phrases that the stored tiny model knows."""

import json
import random
import re
from xml.sax.saxutils import escape

LABELS = {
    "term": [
        *("wind", "power", "plant", "grid", "harbour", "wind power", "power plant", "power grid"),
        *("wind power plant", "tidal power", "Port Elva", "Zürich", "IL-2", "US"),
    ],
    "name": ["Port Elva", "Elva", "Red Cross", "Zürich"],
}
_PHRASES = sorted({phrase for phrases in LABELS.values() for phrase in phrases})
_SENTENCES = [
    "The {} was near the {}.",
    "They said that {} needs {} today.",
    "Nobody saw {} or {} there.",
    "İt is 😀 cafe\u0301 for {} and {}.",
    "Some {} came after {}, they said.",
]


def prose(rng, sentences=3):
    def phrase():
        chosen = rng.choice(_PHRASES)
        chosen = rng.choice([chosen] * 4 + [chosen[0].upper() + chosen[1:]])
        return chosen.replace(" ", rng.choice([" "] * 6 + ["\u00a0", "  "]))

    body = " ".join(rng.choice(_SENTENCES).format(phrase(), phrase()) for _ in range(sentences))
    return f"{body} This is invented, number {rng.randrange(10**6)}."


def example(rng):
    text = prose(rng)
    spans = [
        [*match.span(), label]
        for label, phrases in LABELS.items()
        for phrase in phrases
        for match in re.finditer(r"\b" + phrase.replace(" ", r"\s+") + r"\b", text, re.IGNORECASE)
    ]
    return {"text": text, "spans": spans}


def articles(count, seed=0):
    rng = random.Random(seed)
    return [
        {
            "id": f"story-{seed}-{number}",
            "title": f"Invented story {number}",
            "date": f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "text": prose(rng, rng.randint(1, 4)),
        }
        for number in range(count)
    ]


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


WIKI_HEADER = "<mediawiki><siteinfo><base>https://wiki.example/wiki/Main</base></siteinfo>\n"
WIKI_FOOTER = "</mediawiki>\n"


def wiki_page(number, title, text, *, namespace=0, time="2024-03-04T05:06:07Z"):
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id><revision>"
        f"<timestamp>{time}</timestamp><text>{escape(text)}</text></revision></page>\n"
    )


def wiki_pages(count, seed=0):
    rng = random.Random(seed)
    return [wiki_page(number, f"Page {number}", prose(rng)) for number in range(count)]


def wiki_dump(pages):
    return WIKI_HEADER + "".join(pages) + WIKI_FOOTER
