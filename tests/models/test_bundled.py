"""The bundled models, as a user of `nerpipe.load` meets them."""

import random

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


def test_a_text_does_not_depend_on_its_neighbours(model):
    sentence = "The European Central Bank raised interest rates."
    long = "The committee met the finance minister and " * 200
    assert model.extract([long, sentence, "", long])[1] == model.extract([sentence])[0] != []


@pytest.mark.parametrize(
    "phrase",
    [
        *("COVID-19", "SARS-CoV-2", "H-1B", "G20", "omega-3", "#MeToo", "C#"),
        *("Planned Parenthood", "Keystone XL", "Restore Our Future", "Under Armour", "sit-in"),
    ],
)
def test_concepts_that_no_list_of_titles_teaches(phrase):
    concepts = nerpipe.load(names="none")
    assert phrase in surfaces(concepts, f"They spoke about the {phrase} for an hour or so.")


@pytest.mark.parametrize(
    "text",
    [
        "In New York, of course, the ban on guns is at risk in the House.",
        "Storm Hits Homes In New York For The Third Time In",
        "It rose in the mid-90s, for the top-10 at 7-for-10.",
    ],
)
def test_no_dangling_prepositions_or_mere_numbers(model, text):
    found = [surface.lower() for surface in surfaces(model, text)]
    edges = {surface.split()[side] for surface in found for side in (0, -1)}
    assert not edges & {"in", "of", "on", "at", "for", "mid-90s", "for-10"}


def typed(model, text):
    return {m.surface: m.type for m in model.extract([text])[0] if m.type}


def test_names_nest_but_a_first_name_is_no_second_person(model):
    assert typed(model, "Andrew Bailey of the Bank of England spoke at Ohio State University.") == {
        "Andrew Bailey": "person",
        "Bank of England": "organisation",
        "England": "place",
        "Ohio State University": "organisation",
        "Ohio": "place",
    }


def test_a_bullet_is_no_part_of_a_name(model):
    text = "• Dave Boyer contributed to this report.\n\n• • •\n\n• Rubio said no."
    assert typed(model, text) == {"Dave Boyer": "person", "Rubio": "person"}


def test_a_mere_part_of_a_name_is_no_name(model):
    assert typed(
        model, "Officials in the United States told the United Nations about the Gulf of Mexico."
    ) == {
        "United States": "place",
        "United Nations": "organisation",
        "Gulf of Mexico": "place",
        "Mexico": "place",
    }


@pytest.mark.parametrize("recase", [str, str.title, str.upper])
def test_names_in_headlines(model, recase):
    expected = {"Angela Merkel": "person", "Kenya": "place", "Microsoft": "organisation"}
    found = typed(model, recase("Angela Merkel says that Kenya will not pay Microsoft"))
    assert found == {recase(name): type for name, type in expected.items()}


def test_invented_names_are_typed_by_their_context_and_their_document(model):
    text = "Minister Oluwadare Tsembeni flew to the town of Varnakhet. Nobody expected Tsembeni."
    assert typed(model, text) == {
        "Oluwadare Tsembeni": "person",
        "Varnakhet": "place",
        "Tsembeni": "person",
    }


def test_random_texts_give_exact_sorted_distinct_spans_in_any_company(model):
    rng = random.Random(0)
    words = [
        "in",
        "of",
        "The",
        "Bank",
        "England",
        "Mr.",
        "J",
        ".",
        "-",
        "#",
        "19",
        "COVID",
        "said",
        "Ama",
        ",",
        "\n\n",
        "😀",
        "wind",
        "power",
    ]
    gaps = ["", " ", " ", " "]
    texts = [
        "".join(rng.choice(words) + rng.choice(gaps) for _ in range(rng.randrange(25)))
        for _ in range(150)
    ]
    for text, together in zip(texts, model.extract(texts), strict=True):
        spans = places(model, text)
        assert spans == sorted(set(spans)) == [(m.start_char, m.end_char) for m in together]


def test_empty_input(model):
    assert model.extract([]) == []
    assert model.extract(["", " \n"]) == [[], []]
    with pytest.raises(TypeError, match="list of texts"):
        model.extract("one text")


def test_they_are_small_whole_and_credited():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*") if file.is_file()) < 45e6
    for name in ("concepts-en", "names-en", "tagger-en"):
        find_model(name).check_files()
        assert "CC BY-SA" in (BUNDLED / name / "README.md").read_text()


def test_the_tagger_on_the_treebank_s_test_set(public_data):
    result = evaluate("tagger-en", [str(public_data / "ud-english-ewt/en_ewt-ud-test.conllu.gz")])
    assert result.overall.found == result.overall.gold
    assert result.overall.recall >= 0.93


def test_an_emoji_is_no_concept():
    found = surfaces(nerpipe.load(names="none"), "The ferry is back 🚢 and the 🎫 is cheap.")
    assert "ferry" in found and all(map(str.isascii, found))
