"""From a first list to a glossary that can be handed over."""

import csv

import openpyxl
import pytest
from lxml import etree

from nerpipe import api
from tests.answers.county import article, county_models, refresh
from tests.answers.town import json_lines, word_list
from tests.pipeline.harness import Project

OLD_TBX = """<martif><text><body><termEntry id="1"><descrip type="definition">A boat.</descrip>
<langSet xml:lang="fr"><tig><term>bac</term></tig></langSet>
<langSet xml:lang="en-GB"><tig><term>ferry</term></tig>
<tig><term>lorry</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
</termEntry></body></text></martif>"""


def glossary(project, **choice):
    return {row["term"]: row for row in api.terms("news", workspace=project.workspace, **choice)}


def review(project, *arguments):
    return project.do("review", "--corpus", "news", *arguments)


def test_an_entry_has_its_acronym_definition_and_relations(town):
    terms = glossary(town)
    assert terms["heart failure"]["acronym"] == "HF"
    assert (
        terms["heart failure"]["defining_sentence"] is None
    )  # "Heart failure is common" defines nothing.
    assert [one["term"] for one in terms["harbour ferry"]["broader"]] == ["ferry"]
    assert [one["term"] for one in terms["harbour ferry"]["narrower"]] == ["night harbour ferry"]
    assert terms["harbour"]["narrower"] == [] and terms["budget"]["part_of_speech"] == "noun"


def test_edits_in_a_workbook_come_back_and_reach_the_tbx(own_town, tmp_path, public_data):
    own_town.do("terms", "--corpus", "news", "--out", file := tmp_path / "terms.xlsx")
    workbook = openpyxl.load_workbook(file)
    header, *rows = workbook["Terms"].rows
    [row] = [
        dict(zip((c.value for c in header), one, strict=True))
        for one in rows
        if one[1].value == "ferry"
    ]
    changes = {
        "decision": "yes",
        "definition": "A <boat>.",
        "example": "Take the ferry.",
        "rename": "ferryboat",
    }
    for column, value in changes.items():
        row[column].value = value
    workbook.save(file)
    review(own_town, file, "--accept", "harbour ferry")
    entry = glossary(own_town)["ferryboat"]
    assert (entry["definition"], entry["example"], entry["status"]) == (
        "A <boat>.",
        "Take the ferry.",
        "accepted",
    )
    own_town.do("terms", "--corpus", "news", "--accepted", "--out", tmp_path / "g.tbx")
    tree = etree.parse(tmp_path / "g.tbx")
    etree.RelaxNG(file=str(public_data / "tbx" / "TBXcoreStructV03.rng")).assertValid(tree)
    assert tree.xpath("//*[@type = 'definition']/text()") == ["A <boat>."]
    assert set(tree.xpath("//*[@type = 'crossReference']/@target")) == set(tree.xpath("//@id"))
    assert "ferryboat" in tree.xpath("//*[local-name() = 'term']/text()")


def test_a_term_that_was_missed_is_counted_once_it_is_accepted(own_town):
    review(own_town, "--accept", "sold ticket")
    assert glossary(own_town, accepted=True)["sold ticket"]["freq"] == 30


def test_an_accepted_term_outlasts_its_documents(tmp_path):
    project = refresh(Project(tmp_path), article("one", "A ferry sank."), name="first.jsonl")
    refresh(project, article("two", "The dredger came at dawn."))
    project.do("terms", "--corpus", "news", "--out", file := tmp_path / "terms.csv")
    rows = [
        row | {"decision": "accepted"} for row in csv.DictReader(file.open(encoding="utf-8-sig"))
    ]
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    review(project, file)
    with county_models():
        project.do("remove", project.sources / "county" / "more.jsonl", "--corpus", "news")
    lost = glossary(project, accepted=True)["dredger"]
    assert (lost["freq"], lost["example"]) == (0, "The dredger came at dawn.")


@pytest.mark.parametrize(
    ("name", "content"),
    [("old.tbx", OLD_TBX), ("old.csv", "French;English;Definition\nbac;ferry;A boat.\n")],
)
def test_an_existing_glossary_can_be_the_start(own_town, name, content):
    review(own_town, "--glossary", own_town.write(name, content))
    accepted = glossary(own_town, accepted=True)
    assert {term: entry["definition"] for term, entry in accepted.items()} == {"ferry": "A boat."}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tbx", "<tbx>", "well-formed"),
        ("b.tbx", "<tbx/>", "no term in"),
        ("c.csv", "a,b\n1,2\n", "headed"),
    ],
)
def test_a_glossary_that_cannot_be_read_says_why(town, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in town.fail("review", "--corpus", "news", "--glossary", tmp_path / name)


def test_a_reference_corpus_pushes_down_what_it_shares(town):
    plain, contrasted = glossary(town), glossary(town, reference="energy")
    assert contrasted["council"]["score"] < plain["council"]["score"] / 2
    assert contrasted["ferry"]["score"] == plain["ferry"]["score"]
    assert "another corpus" in town.fail("terms", "--corpus", "news", "--reference", "news")


def test_decisions_lift_the_terms_that_are_like_the_accepted_ones(tmp_path):
    kinds = [
        "amber",
        "azure",
        "coral",
        "ebony",
        "ivory",
        "khaki",
        "lilac",
        "mauve",
        "ochre",
        "sepia",
        "topaz",
        "umber",
    ]
    valves, forms = ([f"{kind} {head}" for kind in kinds] for head in ("valve", "form"))
    records = [
        {"text": f"Take the {term} on day {n}."} for term in valves + forms * 2 for n in range(2)
    ]
    records = [{"text": f"{record['text']} It is number {n}."} for n, record in enumerate(records)]
    project = Project(tmp_path)
    with word_list("|".join(valves + forms)):
        project.run(project.write("parts.jsonl", json_lines(records)))
    scores = sorted(project.column("SELECT score FROM terms"))
    for accepted, rejected in ((valves, forms), (forms, valves)):
        api.review("news", accept=accepted[:6], reject=rejected[:6], workspace=project.workspace)
        undecided = project.column(
            "SELECT term FROM terms WHERE status = 'candidate' ORDER BY rank"
        )
        assert set(undecided[:6]) == set(accepted[6:])
    assert sorted(project.column("SELECT score FROM terms")) == scores
