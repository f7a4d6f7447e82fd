import csv

import networkx
import pytest
from openpyxl import load_workbook

from tests.answers.county import article, refresh
from tests.answers.town import DUMP
from tests.pipeline.harness import EVERY_TABLE


def meanings(county, title):
    return dict(
        county.query(
            "SELECT surface, name FROM mentions JOIN documents USING (corpus, doc_id) "
            f"LEFT JOIN entities USING (corpus, entity_id) WHERE title = '{title}' AND in_names"
        )
    )


def ids(county):
    return dict(county.query("SELECT name, entity_id FROM entities"))


def edit(county, *arguments):
    return county.do(*arguments, "--corpus", "news")


def assert_as_if_rebuilt(county):
    amended = county.tables(EVERY_TABLE)
    county.do("publish", "--rebuild")
    assert county.tables(EVERY_TABLE) == amended


def test_a_short_form_is_resolved_in_its_own_document(county):
    assert meanings(county, "ada0")["Quill"] == "Ada Quill"
    assert meanings(county, "tom")["Quill"] == "Tom Quill"
    assert set(meanings(county, "middle").values()) == {"Ada Quill"}
    assert meanings(county, "open")["Yarrow"] == "Nia Yarrow"
    board = meanings(county, "board")
    assert (board["CWB"], board["Fennel"]) == ("County Water Board", board["Fennel Corp"])


def test_spellings_are_joined_across_documents(county):
    spelled = meanings(county, "nickname") | meanings(county, "roads") | meanings(county, "open")
    assert spelled["Michael Oduya"] == spelled["Mike Oduya"]
    assert spelled["Ivo Zelensky"] == spelled["Ivo Zelenskiy"]
    assert spelled["Roads Department"] == spelled["Department of Roads"]


def test_what_only_looks_alike_stays_apart(county):
    assert meanings(county, "grace")["Arden"] == "Grace Arden"
    assert meanings(county, "nickname")["Arden"] == "Arden"
    assert meanings(county, "roads")["House"] == "House"
    assert (meanings(county, "open")["NY"], meanings(county, "open")["R-Ard"]) == ("NY", None)
    assert county.column("SELECT spelling FROM term_variants('news', 'Nia Yarrow')") == [
        "Nia Yarrow"
    ]


def test_a_company_is_not_the_place_that_it_is_named_after(own_county):
    refresh(
        own_county, article("firm", "The Arden Company (AC) left Arden. The AC never came back.")
    )
    assert meanings(own_county, "firm") == {
        "Arden Company": "Arden Company",
        "AC": "Arden Company",
        "Arden": "Arden",
    }
    assert_as_if_rebuilt(own_county)


def test_the_counts_are_those_of_the_mentions(county):
    assert county.query(
        "SELECT entity_id, freq, doc_freq, first_seen, last_seen FROM entities ORDER BY ALL"
    ) == county.query(
        "SELECT entity_id, count(*), count(DISTINCT doc_id), min(published), max(published) "
        "FROM mentions JOIN documents USING (corpus, doc_id) WHERE entity_id IS NOT NULL "
        "GROUP BY ALL ORDER BY ALL"
    )


def test_lists_show_a_thing_once(county):
    status = dict(county.query("SELECT term, status FROM terms"))
    assert [status[term] for term in ("Ada Quill", "Quill", "Mike", "senator")] == [
        *("candidate", "short form", "fragment", "title")
    ]
    leading = county.query(
        "SELECT name, doc_freq FROM leading_entities('news', type := 'person', top := 2)"
    )
    assert leading == [("Ada Quill", 6), ("Nia Yarrow", 6)]
    assert county.column("SELECT term FROM related_terms('news', 'Yarrow')")[0] == "Ada Quill"
    assert county.column("SELECT name FROM appears_with('news', 'Ada Quill')") == ["Nia Yarrow"]


def test_a_shared_spelling_asks_for_all_of_its_uses_unless_a_type_picks_one(county):
    def uses(arguments):
        return county.column(f"SELECT title FROM concordance('news', {arguments}) ORDER BY ALL")

    assert "tom" in uses("'Quill'") and "tom" not in uses("'Ada Quill'")
    assert uses("'Arden', type := 'place'") == ["act", "nickname"]
    assert uses("'Arden', type := 'person'") == ["grace", "grace"]
    assert uses(ids(county)["Tom Quill"]) == ["tom", "tom"]


def test_ids_outlast_a_fuller_name_and_a_surname_finds_its_usual_bearer(own_county):
    refresh(own_county, article("early", "Yarrow and the Herald were there."))
    before = ids(own_county)
    later = [
        article(f"herald{n}", f"The Arden Herald sold {n}. Nia Yarrow ran the Herald, Yarrow said.")
        for n in range(4)
    ]
    refresh(own_county, *later, name="later.jsonl")
    assert meanings(own_county, "early") == {"Yarrow": "Nia Yarrow", "Herald": "Arden Herald"}
    before["Arden Herald"] = before.pop("Herald")
    del before["Yarrow"]
    assert ids(own_county) == before
    assert_as_if_rebuilt(own_county)


def test_redirects_join_entities_and_titles_name_their_pages(own_county):
    dump = DUMP.replace("Lorry", "Harbour Trust").replace("Truck", "County Water Board")
    own_county.do(
        "titles", own_county.write("wiki/county.xml", dump.replace("Heart failure", "Ada Quill"))
    )
    assert meanings(own_county, "care")["Harbour Trust"] == "County Water Board"
    titled = own_county.query(
        "SELECT name, wikipedia_title FROM entities WHERE wikipedia_title IS NOT NULL"
    )
    assert dict(titled) == {"Ada Quill": "Ada Quill", "County Water Board": "County Water Board"}
    rivals = own_county.write("wiki/rivals.txt", "Ada_Quill_(poet)\nAda_Quill_(rower)\n")
    own_county.do("titles", rivals)
    assert own_county.column("SELECT wikipedia_title FROM entities WHERE name = 'Ada Quill'") == [
        None
    ]


def test_edits_outlast_a_refresh_and_can_be_undone(own_county):
    untouched, before = (
        own_county.tables(["entities", "terms", "variants", "mentions"]),
        ids(own_county),
    )
    edit(own_county, "merge", "jon reed", "--into", "Tom Quill")
    edit(own_county, "rename", "Tom Quill", "Thomas Quill")
    edit(own_county, "retype", "Thomas Quill", "ORG")
    edit(own_county, "split", "Ivo Zelenskiy")
    changed = own_county.copy("refreshed")
    refresh(changed, article("again", "Jon Reed is back."))
    assert changed.query(
        "SELECT type, doc_freq, entity_id FROM entities WHERE name = 'Thomas Quill'"
    ) == [("organisation", 3, before["Tom Quill"])]
    assert changed.column("SELECT sum(doc_freq) FROM timeline('news', 'Thomas Quill')") == [3]
    assert (
        meanings(changed, "nickname")["Ivo Zelenskiy"]
        != meanings(changed, "nickname")["Ivo Zelensky"]
    )
    assert_as_if_rebuilt(changed)

    assert "split 'Ivo Zelenskiy'" in edit(own_county, "undo").err
    edit(own_county, "undo", 1, 2, 3)
    assert own_county.tables(["entities", "terms", "variants", "mentions"]) == untouched
    assert "no edit to undo" in own_county.fail("undo", "--corpus", "news")


def test_namesakes_are_split_by_document(own_county):
    [doc_id] = own_county.column("SELECT doc_id FROM documents WHERE title = 'ada1'")
    edit(own_county, "split", "Ada Quill", "--to", "Ada Quill (rower)", "--documents", doc_id)
    assert meanings(own_county, "ada1")["Quill"] == "Ada Quill (rower)"
    assert meanings(own_county, "ada2")["Quill"] == "Ada Quill"
    edit(own_county, "split", "Quill", "--from", "Tom Quill", "--to", "Ada Quill (rower)")
    assert meanings(own_county, "tom")["Quill"] == "Ada Quill (rower)"
    assert meanings(own_county, "ada2")["Quill"] == "Ada Quill"


def test_a_shared_surname_is_merged_without_its_bearers(own_county):
    edit(own_county, "merge", "Quill", "--into", "Tom Quill")
    assert meanings(own_county, "ada0")["Quill"] == "Tom Quill"
    assert meanings(own_county, "ada0")["Ada Quill"] == "Ada Quill"


def test_a_name_and_a_term_merge_as_one_term(own_county):
    edit(own_county, "merge", "Tidecare", "--into", "tide act")
    assert own_county.query(
        "SELECT spelling, reason FROM term_variants('news', 'Tidecare') ORDER BY ALL"
    ) == [
        ("Tidecare", "review"),
        ("tide act", None),
    ]
    assert own_county.column("SELECT sum(doc_freq) FROM timeline('news', 'Tidecare')") == [2]


@pytest.mark.parametrize("leaving", ["heart failure", "HF"])
def test_a_spelling_is_split_from_its_term(own_town, leaving):
    edit(own_town, "split", leaving)
    one, other = (
        set(own_town.column(f"SELECT spelling FROM term_variants('news', '{name}')"))
        for name in (leaving, "heart failures")
    )
    assert {spelling.lower() for spelling in one} == {leaving.lower()}
    assert len(one | other) == 5 and not one & other
    assert_as_if_rebuilt(own_town)


def test_a_review_file_carries_edits_and_can_be_read_twice(own_county, tmp_path):
    edit(own_county, "entities", "--out", file := tmp_path / "entities.xlsx")
    sheet = (workbook := load_workbook(file)).active
    column = {cell.value: cell.column for cell in sheet[1]}
    row = {cells[0].value: cells[0].row for cells in sheet.iter_rows()}
    sheet.cell(row["Jon Reed"], column["merge_into"], "Tom Quill")
    sheet.cell(row["Ada Quill"], column["split_off"], "Ada")
    sheet.cell(row["Harbour Trust"], column["rename"], "Arden Harbour Trust")
    sheet.cell(row["Harbour Trust"], column["retype"], "charity")
    workbook.save(file)
    for _ in range(2):
        edit(own_county, "review", file)
        assert own_county.column("SELECT count(*) FROM edits") == [4]
    assert meanings(own_county, "open")["Jon Reed"] == "Tom Quill"
    assert meanings(own_county, "middle")["Ada"] == "Ada"
    assert own_county.column("SELECT name FROM leading_entities('news', type := 'charity')") == [
        "Arden Harbour Trust"
    ]


def test_an_unknown_name_stores_nothing(own_county, tmp_path):
    assert "Did you mean: Tom Quill" in own_county.fail(
        "merge", "Tom Quil", "--into", "Ada", "--corpus", "news"
    )
    with (file := tmp_path / "edits.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [["Name", "Merge into"], ["Ada", "Tom Quill"], ["Jon Reed", "Nobody"]]
        )
    assert f"{file}, row 3" in own_county.fail("review", file, "--corpus", "news")
    assert edit(own_county, "edits").out.count("\n") == 2


@pytest.mark.parametrize(
    ("ending", "read"), [("gexf", networkx.read_gexf), ("graphml", networkx.read_graphml)]
)
def test_the_network_is_exported(county, tmp_path, ending, read):
    edit(county, "network", "--out", file := tmp_path / f"network.{ending}")
    graph = read(file)
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert graph["Ada Quill"]["Nia Yarrow"]["weight"] == 5
    assert graph.has_edge("Tidecare", "Fennel < & Son")
