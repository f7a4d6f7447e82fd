"""The user's own phrases. All the news here is invented."""

import json
import random
import re

import openpyxl
import pytest

from tests.pipeline.invented import json_lines

TEXTS = [
    "They KICK the\u00a0can, and kick  the\ncan again. Kick the cans is another game.",
    "C++ and .NET met #MeToo at O’Hare. It ended. Net income fell, as did the cannery.",
    "The word kick ends a paragraph: kick\n\nthe can starts one.",
]
LISTED = [("kick the can", "idiom"), ("O'Hare", "place"), ("Zürich, Inc.", None)]


@pytest.fixture
def corpus(project):
    project.run(project.write("news.jsonl", json_lines({"text": text} for text in TEXTS)))
    return project


def phrases(project, *arguments):
    return project.do("phrases", *arguments, "--corpus", "news")


def listed(project):
    return [tuple(row.values()) for row in json.loads(phrases(project, "--format", "json").out)]


def found(project):
    return project.column("SELECT surface FROM mentions WHERE in_phrases ORDER BY surface")


def test_every_occurrence_on_word_boundaries_whatever_its_case_or_spacing(corpus):
    text = "kick the can\nc++\n.NET\n# a comment\n#metoo\nO'Hare\ncanner\n"
    said = phrases(corpus, corpus.write("list.txt", text)).err
    assert found(corpus) == ["#MeToo", ".NET", "C++", "KICK the\xa0can", "O’Hare", "kick  the\ncan"]
    assert "1 of these are in no document yet: 'canner'" in said


def test_they_are_listed_removed_and_found_in_later_documents(corpus):
    phrases(corpus, "--add", "kick the can", "--add", "net income", "--type", "idiom")
    corpus.run(corpus.write("later.txt", "Invented: we kick the can."))
    assert listed(corpus) == [("kick the can", "idiom", 3), ("net income", "idiom", 1)]

    phrases(corpus, "--remove", "KICK THE CAN")
    assert (listed(corpus), found(corpus)) == ([("net income", "idiom", 1)], ["Net income"])
    assert "no such phrase" in phrases(corpus, "--remove", "never added").err


def as_xlsx(file):
    book = openpyxl.Workbook()
    for row in [("Our watch list",), (), ("Phrase", "Type", "Added by"), *LISTED]:
        book.active.append(row)
    book.save(file)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "kick the can\tidiom\r\n\r\nO'Hare\tLOC\r\n Zürich, Inc. \r\n"),
        ("a.txt", "kick the can\tidiom\nO'Hare\tplace\nZürich, Inc.".encode("utf-16")),
        ("a.csv", '\ufeffType,Term\nidiom,kick the can\nplace,O\'Hare\n,"Zürich, Inc."\n'),
        ("a.csv", "phrase;type\nkick the can;idiom\nO'Hare;place\nZürich, Inc.;\n"),
        ("a.xlsx", as_xlsx),
    ],
)
def test_lists_as_people_save_them(corpus, name, content):
    file = corpus.write(name, b"" if callable(content) else content)
    if callable(content):
        content(file)
    phrases(corpus, file)
    assert [row[:2] for row in listed(corpus)] == LISTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\n\n", "there is no phrase in it"),
        ("a.txt", "Zürich".encode("cp1252"), "--encoding"),
        ("a.txt", "word " * 200, "the limit is 500"),
        ("a.csv", "phrase,type\n,place\n", "row 2"),
        ("a.pdf", "x", "Save it as one"),
    ],
)
def test_a_bad_list_names_its_file_and_changes_nothing(corpus, name, content, cause):
    phrases(corpus, "--add", "net income")
    file = corpus.write(name, content)
    message = corpus.fail("phrases", file, "--corpus", "news")
    assert str(file) in message and cause in message
    assert found(corpus) == ["Net income"]


def test_random_lists_match_as_a_regular_expression_does(project):
    rng, words = random.Random(0), ["ab", "a", "b", "é", "ba", "x1"]

    def spelt(count):
        chosen = (rng.choice([word, word.upper()]) for word in rng.choices(words, k=count))
        return "".join(word + rng.choice([" ", "  ", "\n", "\xa0", ", "]) for word in chosen)

    texts = [f"{spelt(40)}end {number}" for number in range(20)]
    wanted = {" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(60)}
    project.run(project.write("news.jsonl", json_lines({"text": text} for text in texts)))
    phrases(project, project.write("list.txt", "\n".join(wanted)))

    patterns = [r"(?i)(?=\b(" + phrase.replace(" ", r"\s+") + r")\b)" for phrase in wanted]
    assert set(
        project.query(
            "SELECT text, start_char, end_char FROM mentions JOIN documents USING (corpus, doc_id) "
            "WHERE in_phrases"
        )
    ) == {
        (text, *match.span(1))
        for text in project.texts()
        for pattern in patterns
        for match in re.finditer(pattern, text)
    }
