import csv
import io
from dataclasses import replace
from datetime import date

import pytest

from nerpipe.errors import SourceError
from nerpipe.sources import limits
from nerpipe.sources.records import Notice, Record, Rejected, Skipped

HEADER = ["id", "title", "content"]
ROWS = [["007", "Tide, high", 'Invented: "a"; b,\nc.'], ["7", "Wind", " Invented café news. "]]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def outline(items):
    return [item.text if isinstance(item, Record) else item.position for item in items]


@pytest.mark.parametrize(
    "content",
    [
        table([HEADER, *ROWS]),
        table([HEADER, *ROWS], delimiter=";"),
        table([HEADER, *ROWS], delimiter="\t"),
        table([HEADER, *ROWS], delimiter="|", quoting=csv.QUOTE_ALL),
        table([HEADER, *ROWS], quoting=csv.QUOTE_ALL, lineterminator="\r"),
        table([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "\ufeff" + table([HEADER, *ROWS]),
        table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
        "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
        table([["Export, March"], ["Date:", "2024-03-04"], [], HEADER, *ROWS]),
        table([["Content", "", ""], HEADER, *ROWS], delimiter=";"),
        table([HEADER, [], ROWS[0], ["", " ", ""], ROWS[1], []]),
        table([["ID", "Head-line", " Content "], *ROWS]),
        table([HEADER, ROWS[0], HEADER, ROWS[1]]),
        table([HEADER, *([*row, ""] for row in ROWS)]),
        table([[*HEADER, ""], *ROWS]),
    ],
)
def test_every_layout_gives_the_same_records(read, content):
    assert [replace(record, position="") for record in read("news.csv", content)] == [
        Record(position="", id=id, title=title, text=text) for id, title, text in ROWS
    ]


def test_quoted_newlines_and_huge_cells_are_exact(read):
    texts = [f'Line {n}\nand "more"\r\nand, more.\r' * 9 for n in range(3000)]
    texts.insert(0, "é word\n" * 700_000)
    records = read("news.csv", table([["id", "text"], *enumerate(texts)]))
    assert [record.text for record in records] == texts
    assert records[1].position == "line 700003"


def test_other_columns_become_meta(read):
    [record] = read(
        "news.csv",
        ",url,date,text,tag,tag,author\n0,n/a,2024-03-04,Invented.,wind,sea,\n",
    )
    assert (record.url, record.published) == (None, date(2024, 3, 4))
    assert record.meta == {"column 1": "0", "url": "n/a", "tag": "wind", "tag (column 6)": "sea"}


def test_options_name_the_columns(read):
    [record] = read(
        "news.csv",
        "Nr,Kop,Dag,Adres,Het verhaal,text\n1,Wind,2024-03-04,https://example.org/a,Invented.,x\n",
        id_column="nr",
        title_column="Kop",
        date_column="DAG",
        url_column="adres",
        text_column="het_verhaal",
    )
    assert record == Record(
        position="line 2",
        id="1",
        title="Wind",
        published=date(2024, 3, 4),
        url="https://example.org/a",
        text="Invented.",
        meta={"text": "x"},
    )


@pytest.mark.parametrize("header", ["id;verhaal", "nr;verhaal", "Export\nnr;verhaal"])
def test_no_text_column_lists_the_columns(read, header):
    with pytest.raises(SourceError, match=r'news\.csv.*, "verhaal"\..*--text-column'):
        read("news.csv", f"{header}\n1;Invented, short.\n")


def test_a_mistyped_column_option_is_an_error(read):
    with pytest.raises(SourceError, match=r'no column "dat".*"day", "text".*--date-column'):
        read("news.csv", "day,text\n2024-03-04,Invented.\n", date_column="dat")


def test_a_choice_between_text_columns_is_announced(read):
    notice, record = read("news.csv", "summary,body,text\nShort.,Other.,Invented.\n")
    assert 'from "text", not "body"' in notice.message
    assert record.text == "Invented."


def test_an_empty_text_is_counted_and_an_empty_file_is_announced(read):
    assert read("news.csv", "id,text\n1, \n") == [Skipped("empty")]
    for content in ["", "id,text\n"]:
        assert [type(item) for item in read("news.csv", content)] == [Notice]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("2,Two,too,many", "4 cell(s) and the header has 3"),
        ("2,Two", "2 cell(s) and the header has 3"),
        ('2,Two,"never closed', "quote"),
        ('2,Two,"a "stray" quote"', "quote"),
    ],
)
@pytest.mark.parametrize("last", ["Four.", '"Four."'])
def test_a_bad_row_costs_only_itself(read, bad, reason, last):
    items = read("news.csv", f"id,title,text\n1,A,One.\n{bad}\n3,C,Three.\n4,D,{last}\n")
    assert outline(items) == ["One.", "line 3", "Three.", "Four."]
    assert reason in items[1].reason
    assert items[3].position == "line 5"


def test_the_lines_of_a_broken_cell_are_one_reject(read):
    items = read("news.csv", 'id,text\n1,"A "stray" quote.\n\nThen, prose\nand the end."\n2,Two.\n')
    assert outline(items) == ["line 2", "Two."]
    assert "runs to line 5" in items[0].reason


def test_a_tsv_that_never_quotes_keeps_its_quotes(read):
    texts = ['"Hello," she said.', '"An open quote', 'A 5" nail.']
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert outline(read("news.tsv", content)) == texts


@pytest.mark.parametrize("cell", ["x" * 500, '"' + "some words\n" * 50 + '"'])
def test_an_oversize_row_is_rejected_unparsed(read, monkeypatch, cell):
    monkeypatch.setattr(limits, "RECORD_OVERHEAD_CHARS", 0)
    rejected, record = read("news.csv", f"id,text\n1,{cell}\n2,Two.\n", max_document_chars=50)
    assert isinstance(rejected, Rejected)
    assert "--max-document-chars" in rejected.reason
    assert record.text == "Two."


def test_real_news_matches_the_standard_reader(public_data, stream):
    for path in (public_data / "news").glob("*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        expected = [(row.get("text") or row["content"], row["date"]) for row in rows]
        assert [(record.text, str(record.published)) for record in stream(path)] == expected
