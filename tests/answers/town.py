"""Invented news with known answers. A word list stands in for the network, so spans are exact."""

import json
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from nerpipe.extract import finders
from nerpipe.term_ranking.occurrences import find_occurrences
from nerpipe.text.forms import caseless_form
from nerpipe.text.phrases import phrase_key

PHRASES = """heart failure|heart-failure|heart failures|heart|failure|hf|us|aids|aid|window|windows
council|councils|council's|ferry|ferries|harbour|harbour ferry|night harbour ferry|flood|sandbag
april|newsletter|lorry|truck|budget|café|tram|turbine|ticket|sum(a1)|a<b|=cmd""".replace("\n", "|")
HOSTILE = '=HYPERLINK("x") made the tram </script><img src=x onerror=alert(1)> late \x07 & "sad".'
ONCE = [
    "Doctors in Arden treat heart failure (HF) with rest.",
    "Heart failure is common, and HF clinics fill up.",
    "Two heart failures were seen at the heart-failure unit.",
    "The US told us to wait, and the US paid us well.",
    "Research on AIDS needs hearing aids and more aid.",
    "She runs Windows at work, and likes Windows at home.",
    "One window broke, and two windows rattled.",
    "Both councils read the council's letter in a café.",
    "A lorry hit a truck, and the truck hit the ferries.",
    "The night harbour ferry left late.",
    "They typed =cmd and a<b into the form.",
    HOSTILE,
]
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><title>Lorry</title><ns>0</ns><id>1</id><redirect title="Truck"/>
<revision><text>#REDIRECT [[Truck]]</text></revision></page>
<page><title>Truck</title><ns>0</ns><id>2</id><revision><text>It hauls.</text></revision></page>
<page><title>Heart failure</title><ns>0</ns><id>3</id><revision><text>Ill.</text></revision></page>
</mediawiki>"""


@contextmanager
def word_list(phrases=PHRASES):
    keys = np.unique([phrase_key(phrase) for phrase in phrases.split("|")])

    def find(texts):
        spans = find_occurrences(texts.sequence, keys, 4, caseless_form)
        return texts.char_spans(replace(spans, label=np.zeros_like(spans.label)))

    model = SimpleNamespace(find=find, labels=["concept"])
    with patch.object(finders, "_load", lambda source: model):
        yield


def articles():
    """Ten a month from January to March, and thirty in April, when the flood comes."""
    days = [date(2031, month, 1 + 2 * n) for month in (1, 2, 3) for n in range(10)]
    days += [date(2031, 4, 1) + timedelta(n) for n in range(30)]
    for number, day in enumerate(days):
        lines = [f"The council met in room {number} about the budget."]
        lines += [f"The harbour ferry sold ticket {number}."] * (number % 2)
        if day.month == 4:
            lines += [f"The flood took sandbag {number} away."] * (number % 3 > 0)
            lines += [f"It is day {day.day} of April."]
            lines += ["Sign up for our newsletter today."]
        lines += ONCE[number : number + 1]
        url = f"https://news.example/{number}"
        yield {"title": f"Day {number}", "url": url, "date": str(day), "text": "\n\n".join(lines)}


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def publish_town(project):
    other = [{"text": f"Turbine {n} and its turbine twin cost the council dear."} for n in range(4)]
    project.do("titles", project.write("wiki/dump.xml", DUMP))
    project.write("news/first.jsonl", json_lines(articles()) + "{broken\n")
    with word_list():
        project.run(project.sources / "news")
        project.run(project.write("other.jsonl", json_lines(other)), corpus="energy")
    return project
