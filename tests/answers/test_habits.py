"""Terms that lead only by where they stand."""

import pytest

from tests.answers.county import article, filler, refresh
from tests.answers.town import json_lines, word_list
from tests.pipeline.harness import Project

WORDS = "dredger|quayside|shelfmark|frac|interviewer|lensman|1960s|шлюз"


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    """Each term's status and score. Twelve documents have each, all in sentences of their own."""

    def text(n):
        def said(word, turn=0):
            return f"{filler(1000 * n + turn + len(word), 1)[:-1]} {word} {n}."

        turns = [f"Interviewer: {filler(f'{n} {turn}', 1)}" for turn in range(10)]
        early = [
            said(word, turn) for turn, word in enumerate(("dredger", "1960s", "шлюз", r"\frac"))
        ]
        credit = said("lensman" if n < 12 else "quayside", 50)
        late = [said("shelfmark", 70)] * (n % 5 == 0)
        return "\n\n".join(
            [*early * (n % 5 == 1), credit, *turns * (n % 5 == 2), filler(n, 12), *late]
        )

    records = [article(f"n{n}", text(n), outlet=f"Outlet {n // 12}") for n in range(60)]
    project = Project(tmp_path_factory.mktemp("habits"))
    with word_list(WORDS):
        project.run(project.write("news.jsonl", json_lines(records)))
    query = "SELECT lower(term), status, score / termhood FROM terms JOIN concept_stats "
    query += "ON concept_id = group_id"
    return {term: (status, part) for term, status, part in project.query(query)}


@pytest.mark.parametrize("term", ["shelfmark", "frac", "interviewer"])
def test_end_matter_markup_and_labels_are_left_out(terms, term):
    assert terms[term][0] == "boilerplate"


@pytest.mark.parametrize(
    ("term", "part"),
    [("dredger", 1), ("quayside", 1), ("lensman", 0.5), ("1960s", 0.5), ("шлюз", 0.5)],
)
def test_house_style_dates_and_other_scripts_rank_lower(terms, term, part):
    assert terms[term] == ("candidate", pytest.approx(part))


def test_a_stray_longer_name_does_not_take_over_a_texts_subject(tmp_path):
    about = " ".join(f"Quill rowed {n} miles. {filler(n, 1)}" for n in range(30))
    project = refresh(Project(tmp_path), article("life", f"{about} See Tom Quill."))
    assert project.query("SELECT name, freq FROM entities ORDER BY name") == [
        ("Quill", 30),
        ("Tom Quill", 1),
    ]
