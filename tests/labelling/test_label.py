import gzip
import json

import numpy as np
import pytest

from nerpipe.errors import NerpipeError
from nerpipe.labelling.concepts import label_texts
from nerpipe.labelling.taggers import load_tagger
from nerpipe.labelling.titles import title_key

UNIVERSITY = ["California", "California State", "California State University", "State"]
UNIVERSITY += ["State University", "University"]
DUMP = """<mediawiki><siteinfo><namespaces><namespace key="1">Talk</namespace></namespaces></siteinfo>
<page><title>Tidal power</title><ns>0</ns><id>1</id><revision><text>It is a kind of power.</text>
</revision></page><page><title>Sea energy</title><ns>0</ns><id>2</id><redirect title="Tidal power"/>
<revision><text>#REDIRECT [[Tidal power]]</text></revision></page>
<page><title>Talk:Island</title><ns>1</ns><id>3</id><revision><text>Hm.</text></revision></page></mediawiki>"""


@pytest.fixture(params=["bundled", "stanza"])
def tagger(request):
    if request.param == "bundled":
        return load_tagger("bundled", "en")
    return load_tagger("stanza", "en", str(request.getfixturevalue("public_data") / "stanza"))


def concepts(text, titles, tagger):
    keys = np.sort([title_key(title) for title in titles])
    (spans,) = label_texts([text], language="en", title_keys=keys, tagger=tagger)
    return [text[start:end] for start, end, _ in spans]


def test_nested_and_overlapping_titles(tagger):
    assert concepts("She is at California State University.", UNIVERSITY, tagger) == UNIVERSITY


def test_the_filter_reads_each_occurrence_in_its_sentence(tagger):
    titles = ["Plan", "The Plan", "We", "Good", "Plan and", "Good plan"]
    text = "We plan to go. The plan and the map are good. It is a good plan."
    assert concepts(text, titles, tagger) == ["plan", "good plan", "plan"]


def test_qualifiers_case_spaces_and_sentence_ends(tagger):
    titles = ["Mercury (planet)", "wind power", "Coca-Cola"]
    text = "Mercury has no Wind\npower and no Coca-Cola. We use wind. Power fell."
    assert concepts(text, titles, tagger) == ["Mercury", "Wind\npower", "Coca-Cola"]


def test_seven_words_at_most(tagger):
    seven = "Royal Society for the Protection of Birds"
    assert concepts(f"The {seven} Office", [seven, f"{seven} Office"], tagger) == [seven]


def test_a_sentence_longer_than_any_window(tagger):
    assert concepts("we saw a dog and " * 150, ["Dog"], tagger) == ["dog"] * 150


def test_taggers_that_do_not_fit(tmp_path):
    with pytest.raises(NerpipeError, match="Use --tagger stanza"):
        load_tagger("bundled", "it")
    with pytest.raises(NerpipeError, match="no part-of-speech tagger"):
        load_tagger("concepts-en", "en")
    with pytest.raises(NerpipeError, match="Stanza has no tagger"):
        load_tagger("stanza", "en", str(tmp_path))


def test_from_a_list_and_a_dump_to_examples(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stories = [
        {"id": "old", "date": "2015-05-01", "text": "The island has tidal power."},
        {"id": "new", "date": "2017-05-01", "text": "Sea energy beats wind power."},
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, stories)))
    (tmp_path / "titles.gz").write_bytes(gzip.compress(b"page_title\nWind_power\nWind_(film)\n"))
    (tmp_path / "dump.xml").write_text(DUMP)
    cli("ingest", "news.jsonl", "--corpus", "news")
    label = ["label", "--corpus", "news", "--out", "examples.jsonl"]
    assert "nerpipe titles FILE" in cli(*label, fails=True).err

    def labelled(*options):
        cli(*label, *options)
        lines = map(json.loads, (tmp_path / "examples.jsonl").read_text().splitlines())
        return sorted(line["text"][a:b] for line in lines for a, b, _ in line["spans"])

    cli("titles", "titles.gz", "dump.xml")
    assert labelled() == ["Sea energy", "tidal power", "wind", "wind power"]
    assert labelled("--before", "2016-01-01") == ["tidal power"]
    assert labelled("--since", "2017-05-01") == ["Sea energy", "wind", "wind power"]
    assert "no documents to label" in cli(*label, "--since", "2030-01-01", fails=True).err
