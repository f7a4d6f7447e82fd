"""Hugging Face and spaCy models as the names layer."""

import random
import shutil

import pytest

import nerpipe
from nerpipe.finders.kinds import load_finder, locate_model
from nerpipe.scoring.names import find_names

HUB_MODEL = "dslim/distilbert-NER"


@pytest.fixture(scope="module", params=["hub", "ruler"])
def model(request, ruler):
    return nerpipe.load(HUB_MODEL if request.param == "hub" else ruler)


def names(model, text):
    (mentions,) = model.extract([text])
    assert all(text[m.start_char : m.end_char] == m.surface for m in mentions)
    return [(m.surface, m.type) for m in mentions]


def test_the_usual_labels_become_the_three_types(model):
    found = names(model, "John Smith's firm, the Harbour Trust, is based in Port Elva.")
    assert found == [
        ("John Smith", "person"),
        ("Harbour Trust", "organisation"),
        ("Port Elva", "place"),
    ]


def test_other_labels_are_kept(ruler):
    assert names(nerpipe.load(ruler), "She boarded the Sea Lark.") == [("Sea Lark", "VESSEL")]
    assert ("German", "MISC") in names(nerpipe.load(HUB_MODEL), "It is a German car.")


def test_one_endless_sentence_is_read_to_its_end(model):
    text = "and then they all met with John Smith again " * 130
    assert names(model, text) == [("John Smith", "person")] * 130


def test_offsets_are_exact_whatever_stands_before(model):
    rng, odd = (
        random.Random(0),
        ["😀", "İ", "e\u0301", "\u200b", "\xa0", "\n", "ﬁ", "\ud800", "語", " "],
    )
    texts = [f"{''.join(rng.choices(odd, k=6))}. We met John Smith today." for _ in range(25)]
    for text, mentions in zip(texts, model.extract(["", *texts])[1:], strict=True):
        assert (text.index("John"), text.index(" today")) in [
            (m.start_char, m.end_char) for m in mentions
        ]


def test_a_hugging_face_folder_with_labels_of_its_own(tmp_path):
    folder = shutil.copytree(locate_model(HUB_MODEL).path, tmp_path / "ships")
    config = (folder / "config.json").read_text().replace("-PER", "-SAILOR")
    (folder / "config.json").write_text(config)
    assert names(nerpipe.load(folder), "We met John Smith today.") == [("John Smith", "SAILOR")]


def test_a_teacher_in_haste_finds_the_same_plain_names():
    texts = ["Mary Jones left the World Bank for Accra.", "Nothing here."]
    exact, quick = (
        load_finder(locate_model(HUB_MODEL), in_haste=choice) for choice in (False, True)
    )
    assert find_names(quick, texts, "en") == find_names(exact, texts, "en") != [[], []]


def test_a_hugging_face_model_in_a_run(project):
    source = project.write("a.txt", "This is invented. Mary Jones needs wind power in Ghana.")
    project.run(source, "--names", HUB_MODEL)
    typed = project.query("SELECT surface, type FROM mentions WHERE in_names ORDER BY start_char")
    assert typed == [("Mary Jones", "person"), ("Ghana", "place")]


def test_spacys_own_small_model():
    pytest.importorskip("en_core_web_sm", reason="python -m spacy download en_core_web_sm")
    found = names(nerpipe.load("spacy:en_core_web_sm"), "Angela Merkel flew to Paris on Monday.")
    assert found == [("Angela Merkel", "person"), ("Paris", "place"), ("Monday", "DATE")]
