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


def test_a_termbase_keeps_its_preferred_terms_synonyms_notes_and_lines(own_town):
    rows = [
        "Term,Synonyms,Status,Definition,Remarque,Owner",
        'car carrier,ferry,,"A boat.\nIt takes cars.",Check it.,me',
        "budget,council; levy,,,,me",
        "harbour,,deprecated,,,me",
    ]
    told = review(own_town, "--glossary", own_town.write("old.csv", "\n".join(rows))).err
    assert "'Owner'" in told and "car carrier' (nearest" not in told
    terms = glossary(own_town, all=True)
    assert terms["harbour"]["status"] == "rejected" and "council" not in terms
    assert "council" in {one["spelling"] for one in terms["budget"]["variants"]}
    assert terms["car carrier"]["note"] == "Check it." and terms["car carrier"]["freq"]
    own_town.do(
        "terms", "--corpus", "news", "--accepted", "--out", file := own_town.folder / "g.csv"
    )
    definitions = {row["definition"] for row in csv.DictReader(file.open(encoding="utf-8-sig"))}
    assert definitions == {"", "A boat.\nIt takes cars."}


def test_reading_our_own_exports_again_changes_nothing(own_town, tmp_path):
    sheet = "term,decision,definition,rename\nferry,accepted,A boat.,ferryboat\n"
    review(own_town, own_town.write("mine.csv", sheet))

    def facts():
        entries = glossary(own_town, accepted=True).values()
        return [(one["term"], one["freq"], one["definition"], one["note"]) for one in entries]

    before = facts()
    assert [(term, definition) for term, _, definition, _ in before] == [("ferryboat", "A boat.")]
    for name, options in (("out.csv", []), ("out.tbx", ["--glossary"])):
        own_town.do("terms", "--corpus", "news", "--accepted", "--out", tmp_path / name)
        review(own_town, *options, tmp_path / name)
        assert facts() == before


def test_a_dictionary_form_takes_the_plural_that_the_corpus_has(tmp_path):
    project = Project(tmp_path)
    with word_list("tide gates"):
        project.run(project.write("a.jsonl", json_lines([{"text": "Shut the tide gates."}])))
        review(project, "--accept", "tide gate")
    assert {term: one["freq"] for term, one in glossary(project, accepted=True).items()} == {
        "tide gate": 1
    }
    assert glossary(project, undecided=True) == {}


def test_an_accepted_term_is_still_counted_by_a_model_that_misses_it(tmp_path):
    project, term = Project(tmp_path), "old rusty crane"
    texts = [{"text": f"We saw an {term} on day {day}."} for day in range(3)]
    project.run(project.write("a.jsonl", json_lines(texts)), "--model", "patterns")
    review(project, project.write("mine.csv", f"term,decision,definition\n{term},yes,At sea.\n"))
    assert "join the phrases" in project.do("run", "--corpus", "news", "--model", "concepts-en").err
    entry = glossary(project, accepted=True)[term]
    assert (entry["freq"], entry["definition"]) == (3, "At sea.")


def test_an_export_keeps_a_sheet_whose_reviews_were_never_read(own_town, tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        work := "term,decision,definition\nferry,yes,A boat.\n"
    )
    assert "mine.old-1.csv" in own_town.do("terms", "--corpus", "news", "--out", file).err
    assert (tmp_path / "mine.old-1.csv").read_text() == work
    review(own_town, tmp_path / "mine.old-1.csv")
    for _ in range(2):
        own_town.do("terms", "--corpus", "news", "--out", file)
    assert not (tmp_path / "mine.old-2.csv").exists()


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
