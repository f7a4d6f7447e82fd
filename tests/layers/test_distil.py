"""A student of a real spaCy pipeline, on invented news."""

import json

import pytest

import nerpipe
from nerpipe.learn import teaching
from tests.layers.town_news import SMALL_STUDENT, town_news


@pytest.fixture
def distil(project, ruler):
    project.do("ingest", project.write("news.jsonl", town_news(120)), "--corpus", "news")
    config = project.write("small.toml", SMALL_STUDENT)
    fixed = ["--corpus", "news", "--out", project.folder / "student", "--config", config]
    return ["distil", "--teacher", ruler, *fixed, "--workers", 1]


def test_a_student_agrees_with_its_teacher_and_serves_as_the_names_layer(project, distil):
    result = json.loads(project.do(*distil, "--format", "json").out)

    assert result["agreement"]["f1"] > 0.9
    assert result["held_out_words"] > 100
    ratio = result["student_words_a_second"] / result["teacher_words_a_second"]
    assert result["times_faster"] == pytest.approx(ratio, abs=0.06)
    student = project.folder / "student"
    assert "model-labelled" in (student / "README.md").read_text()
    (mentions,) = nerpipe.load(student).extract(["John Smith boarded the Sea Lark on day 3."])
    assert [(m.surface, m.type) for m in mentions] == [
        ("John Smith", "person"),
        ("Sea Lark", "VESSEL"),
    ]
    project.run("--names", student)
    assert project.query("SELECT type FROM terms WHERE term = 'Arden'") == [("place",)]


def test_it_goes_on_after_a_kill_and_labels_nothing_twice(project, distil, monkeypatch):
    labelled, label = [], teaching._label

    def label_until_killed(teacher, strings, language):
        if len(labelled) > 100 and not (project.folder / "killed").exists():
            (project.folder / "killed").touch()
            raise KeyboardInterrupt
        labelled.extend(strings)
        return label(teacher, strings, language)

    monkeypatch.setattr(teaching, "_label", label_until_killed)
    monkeypatch.setattr(teaching, "_CHARS_A_JOB", 2000)
    assert project.attempt(*distil).code
    before = len(labelled)

    project.do(*distil, "--epochs", 1)

    assert 100 < before < len(labelled) == len(set(labelled))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--labels", "planet"], "has no label 'planet'"),
        (["--teacher", "spacy:missing"], "no spaCy pipeline"),
        (["--dev", "/no/such/file.jsonl"], "/no/such/file.jsonl"),
        (["--corpus", "other"], "other"),
    ],
)
def test_mistakes_are_refused_before_the_teacher_starts(project, distil, change, cause):
    assert cause in project.fail(*distil, *change)
    assert not (project.workspace / "taught").exists()
