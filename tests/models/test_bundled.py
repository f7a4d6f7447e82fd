"""The bundled models, as a user of `nerpipe.load` meets them."""

import pytest

import nerpipe
from nerpipe.api import evaluate
from nerpipe.models.folder import BUNDLED, find_model
from nerpipe.text.forms import normal_form


@pytest.fixture(scope="module")
def model():
    return nerpipe.load()


def places(model, text):
    (mentions,) = model.extract([text])
    assert all(text[m.start_char : m.end_char] == m.surface for m in mentions)
    return [(m.start_char, m.end_char) for m in mentions]


def surfaces(model, text):
    return [text[start:end] for start, end in places(model, text)]


def test_nested_and_overlapping_concepts_all_count(model):
    found = surfaces(model, "She teaches at California State University.")
    assert {"California", "State University", "California State University"} <= set(found)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("İzmir uses wind power.", (11, 21)),
        ("😀 Cafe\u0301 serves wind power.", (15, 25)),
        ("The \u200b \u00ad Red Cross left.", (8, 17)),
    ],
)
def test_offsets_are_code_points(model, text, place):
    assert place in places(model, text)


@pytest.mark.parametrize("n_before", [*range(214, 226), *range(436, 444), 600])
def test_a_long_sentence_is_never_cut_off(model, n_before):
    text = "and " * n_before + "the Red Cross " + "and " * 300
    assert surfaces(model, text).count("Red Cross") == 1


def test_mentions_stay_inside_a_sentence(model):
    assert not any("." in surface for surface in surfaces(model, "We use wind. Power fell."))


def test_no_stray_letters(model):
    texts = ["Newsom's desk", "the U.S. economy", "IL-2-mediated growth", "a 2.3% rise"]
    found = [surface for text in texts for surface in surfaces(model, text)]
    assert "U.S." in found
    assert not {"s", "S", "'s", "U"} & set(found)


@pytest.mark.parametrize("phrase", ["wind\npower", "wind\u00a0power", "wind  power"])
def test_odd_spaces_make_one_concept(model, phrase):
    assert phrase in surfaces(model, f"The island runs on {phrase} now.")
    assert normal_form(phrase) == "wind power"


def test_a_sentence_does_not_depend_on_its_neighbours(model):
    sentence = "The European Central Bank raised interest rates."
    long = "The committee met the finance minister and " * 200
    assert model.extract([long, sentence, "", long])[1] == model.extract([sentence])[0] != []


def test_empty_input(model):
    assert model.extract([]) == []
    assert model.extract(["", " \n"]) == [[], []]
    with pytest.raises(TypeError, match="list of texts"):
        model.extract("one text")


def test_they_are_small_whole_and_credited():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*") if file.is_file()) < 20e6
    for name in ("concepts-en", "tagger-en"):
        find_model(name).check_files()
        assert "CC BY-SA" in (BUNDLED / name / "README.md").read_text()


def test_the_tagger_on_the_treebank_s_test_set(public_data):
    result = evaluate("tagger-en", [str(public_data / "ud-english-ewt/en_ewt-ud-test.conllu.gz")])
    assert result.overall.found == result.overall.gold
    assert result.overall.recall >= 0.93
