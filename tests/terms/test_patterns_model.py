"""The model `patterns`, with the bundled taggers, on invented texts."""

import json
import random
from collections import Counter

import pytest

import nerpipe
from nerpipe.text.forms import normal_form
from nerpipe.text.inflection import base_of
from tests.pipeline.harness import Project

FRENCH = [
    "L'énergie éolienne est une énergie renouvelable qui vient du vent.",
    "Les énergies renouvelables remplacent le charbon dans la ville de Valmer.",
    "La vitesse de rotation de l'éolienne dépend de la vitesse du vent.",
    "Un ingénieur de Valmer mesure les vitesses de rotation des éoliennes.",
    "Le réseau électrique reçoit l'énergie éolienne pendant la nuit.",
    "Les réseaux électriques de la région sont anciens, et les câbles aussi.",
]
GERMAN = [
    "Der Ausbau der erneuerbaren Energien geht in der Stadt voran.",
    "Wir nutzen erneuerbare Energie und speichern den elektrischen Strom.",
    "Hier fließt elektrischer Strom durch eine Turbine.",
    "Die Flügel der Windturbine drehen sich, und zwei Windturbinen stehen still.",
]


def run(folder, texts, *options):
    project = Project(folder)
    source = project.write("texts.jsonl", "".join(json.dumps({"text": t}) + "\n" for t in texts))
    outcome = project.do("run", source, "--corpus", "news", "--workers", 1, "--top", 0, *options)
    return project, outcome.err


def entries(project, *options):
    project.do("terms", "--corpus", "news", "--out", project.folder / "terms.jsonl", *options)
    rows = map(json.loads, (project.folder / "terms.jsonl").read_bytes().splitlines())
    return {row["term"]: row for row in rows}


def spellings(entry):
    return {variant["spelling"] for variant in entry["variants"]}


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        (
            "en",
            "The offshore wind farm has a high rate of return.",
            "offshore wind farm|wind farm|rate of return",
        ),
        (
            "fr",
            "Il mesure la fraction d'éjection et l'énergie.",
            "fraction d'éjection|éjection|énergie",
        ),
        (
            "de",
            "Wir messen die elektrische Leistung der Anlage.",
            "elektrische Leistung|Leistung|Anlage",
        ),
        (
            "es",
            "Miden la velocidad del viento con energía solar.",
            "velocidad del viento|energía solar|viento",
        ),
        (
            "nl",
            "De arts geeft een ACE-remmer bij chronisch hartfalen.",
            "ACE-remmer|chronisch hartfalen",
        ),
    ],
)
def test_it_finds_nested_prepositional_and_hyphenated_terms(language, text, wanted):
    [found] = nerpipe.load(f"patterns:{language}").extract([text])
    surfaces = {mention.surface for mention in found}
    assert set(wanted.split("|")) <= surfaces
    assert not {"l'énergie", "remmer", "die elektrische Leistung", "rate of"} & surfaces


def test_spans_are_whole_words_of_one_sentence_whatever_the_batch():
    rng, model = random.Random(0), nerpipe.load("patterns:fr")
    words = [*" ".join(FRENCH).split(), "-", "𝄞", "a-", "\n\n", "porte-avions"]
    texts = ["", "-", *(" ".join(rng.choices(words, k=rng.randrange(40))) for _ in range(40))]
    together = model.extract(texts)
    assert together == [model.extract([text])[0] for text in texts] and any(together)
    for text, found in zip(texts, together, strict=True):
        assert (
            max(Counter((one.start_char, one.end_char) for one in found).values(), default=1) == 1
        )
        assert all(text[one.start_char : one.end_char] == one.surface for one in found)
        assert not any("\n\n" in one.surface or one.surface in ("porte", "avions") for one in found)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("fr", "réseau électrique|réseaux électriques"),
        ("fr", "signal nerveux|signaux nerveux"),
        ("es", "imagen médica|imágenes médicas"),
        ("es", "luz artificial|luces artificiales"),
        ("de", "elektrischer Strom|elektrischen Stroms|elektrischem Strom"),
        ("de", "erneuerbare Energie|erneuerbarer Energie|erneuerbaren Energien"),
        ("de", "Rotorblatt|Rotorblätter|Rotorblättern"),
        ("nl", "hoge golf|hoge golven"),
        ("nl", "achterbeen|achterbenen"),
        ("nl", "windsnelheid|windsnelheden"),
    ],
)
def test_inflected_forms_share_a_key_and_the_dictionary_form_is_nearest(language, forms):
    first, *others = (base_of(normal_form(form), language) for form in forms.split("|"))
    assert all(other.key == first.key and other.distance > first.distance for other in others)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("fr", "cours", "cour"),
        ("fr", "éolienne", "éolien"),
        ("de", "spieler", "spiel"),
        ("nl", "plaats", "plaat"),
    ],
)
def test_words_that_only_look_inflected_stay_apart(language, one, other):
    assert base_of(one, language).key != base_of(other, language).key


def test_a_new_french_corpus_gets_patterns_and_a_glossary(tmp_path):
    project, _ = run(tmp_path, FRENCH, "--language", "fr")
    assert project.column("SELECT model FROM corpora")[0].startswith("patterns-fr@")
    terms = entries(project, "--kind", "terms")
    assert spellings(terms["réseau électrique"]) == {"réseau électrique", "réseaux électriques"}
    assert terms["vitesse de rotation"]["broader"][0]["term"] == "vitesse"
    assert terms["énergie éolienne"]["defining_sentence"] == FRENCH[0]
    assert terms["électrique"]["part_of_speech"] == "adjective"
    assert "Valmer" not in terms and "Valmer" in entries(project, "--kind", "names")


def test_german_keeps_its_capitals_and_the_nominative(tmp_path):
    terms = entries(run(tmp_path, GERMAN, "--language", "de")[0], "--kind", "terms")
    assert spellings(terms["erneuerbare Energie"]) == {
        "erneuerbare Energie",
        "erneuerbaren Energien",
    }
    assert "elektrischen Strom" in spellings(terms["elektrischer Strom"])
    assert terms["Windturbine"]["broader"][0]["term"] == "Turbine"


def test_a_compound_that_is_once_written_apart_keeps_its_plural(tmp_path):
    texts = [
        "Het windpark is groot.",
        "De windparken zijn groot.",
        "Zij bouwen een nieuw windpark.",
    ]
    project, _ = run(tmp_path, [*texts, "Het wind park is klein."], "--language", "nl")
    project.do("review", "--corpus", "news", "--accept", "wind park")
    assert spellings(entries(project)["windpark"]) == {"windpark", "windparken", "wind park"}


def test_a_french_term_may_hold_a_name_or_follow_an_elision(tmp_path):
    texts = ["L'ECG montre la maladie de Fabry.", "Il soigne la maladie de Fabry chez un patient."]
    terms = entries(run(tmp_path, texts, "--language", "fr")[0], "--kind", "terms")
    assert "maladie de Fabry" in terms and "L'ECG" not in terms


def test_a_corpus_in_another_language_than_stated_is_told(tmp_path):
    texts = [f"{sentence} Voici le numéro {n}." for n in range(4) for sentence in FRENCH]
    project, log = run(tmp_path, texts, "--names", "none")
    assert "--language fr --model patterns" in log
    log = project.do("run", "--corpus", "news", "--language", "fr", "--model", "patterns").err
    assert "look like" not in log and "expect poor" not in log


def test_a_language_with_no_tagger_is_told_what_it_gets(tmp_path, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    project, log = run(tmp_path, ["Il vento soffia forte."], "--language", "it")
    assert "expect poor results" in log and "stanza.download('it')" in log
    assert "no tagger" in project.fail("run", "--corpus", "news", "--model", "patterns")


def test_another_language_uses_stanza(tmp_path, monkeypatch, public_data):
    """The English tagger stands in for an Italian one."""
    listed = json.loads((public_data / "stanza" / "resources.json").read_text())
    (tmp_path / "resources.json").write_text(json.dumps(listed | {"it": listed["en"]}))
    (tmp_path / "it").symlink_to(public_data / "stanza" / "en")
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    project, _ = run(tmp_path, ["The city built a wind farm in the bay."], "--language", "it")
    assert "wind farm" in project.column("SELECT surface FROM mentions")
