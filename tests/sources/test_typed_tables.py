import gzip
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources import extras, limits
from nerpipe.sources.records import Record, Skipped


def parquet_of(columns, **options):
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data, **options)
    return data.getvalue()


def workbook_of(**sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def with_parts_changed(workbook, change):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return data.getvalue()


@pytest.mark.parametrize(("name", "pack"), [("a.parquet", bytes), ("a.parquet.gz", gzip.compress)])
def test_parquet_types_become_strings_and_dates(read, name, pack):
    late_evening = 1_709_611_200_000_000_001
    content = parquet_of(
        {
            "id": [7.0, None, None],
            "date": pa.array([late_evening, None, None], pa.timestamp("ns", "-08:00")),
            "text": ["Invented café.".encode(), None, b"\xff"],
            "source": [{"name": "Post", "tags": ["a"]}, None, None],
        },
        row_group_size=2,
    )
    record, empty, rejected = read(name, pack(content))
    assert record == Record(
        position="row 1",
        id="7",
        published=date(2024, 3, 4),
        text="Invented café.",
        meta={"source.name": "Post", "source.tags": '["a"]'},
    )
    assert (empty, rejected.position) == (Skipped("empty"), "row 3")


def test_parquet_dates_are_settled_by_a_second_pass(read):
    dates = ["03/04/2024"] * 300 + ["25/04/2024"]
    records = read("a.parquet", parquet_of({"date": dates, "text": list(map(str, range(301)))}))
    assert [record.text for record in records] == list(map(str, range(301)))
    assert {record.published.month for record in records} == {4}


def test_a_parquet_bomb_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1_000_000)
    with pytest.raises(SourceError, match="decompression bomb"):
        read("a.parquet", parquet_of({"text": ["a" * 3_000_000]}, compression="zstd"))


def test_every_sheet_with_a_text_column_is_read(read):
    news = [["Export"], [], [None, "ID", "Date", " Content "]]
    news += [[None, 7, datetime(2024, 3, 4, 9), "One_x000D_\ntwo.", "note"], [], [None, "007"]]
    first, empty, second, notice = read(
        "news.xlsx", workbook_of(About=[["Made by us"]], News=news, More=[["text"], ["Three."]])
    )
    assert first == Record(
        position='sheet "News", row 4',
        id="7",
        published=date(2024, 3, 4),
        text="One\r\ntwo.",
        meta={"column 5": "note"},
    )
    assert (empty, second.text) == (Skipped("empty"), "Three.")
    assert 'sheet "About"' in notice.message


def test_a_sheet_is_read_past_its_stated_size(read):
    workbook = workbook_of(News=[["text"], ["One."], ["Two."]])
    content = with_parts_changed(workbook, lambda part: part.replace(b"A1:A3", b"A1:A2"))
    assert [record.text for record in read("news.xlsx", content)] == ["One.", "Two."]


def test_entities_in_a_workbook_are_refused(read):
    root = b"<worksheet"

    def declare(part):
        if root not in part:
            return part
        part = part.replace(root, b'<!DOCTYPE x [<!ENTITY e "boom">]>' + root)
        return part.replace(b"One.", b"&e;")

    with pytest.raises(SourceError, match="XML entities"):
        read("news.xlsx", with_parts_changed(workbook_of(News=[["text"], ["One."]]), declare))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.parquet", parquet_of({"tekst": ["x"]})), ("a.xlsx", workbook_of(A=[["tekst"], ["x"]]))],
    ids=["parquet", "xlsx"],
)
def test_faults_are_named(read, name, content):
    with pytest.raises(SourceError, match=r'"tekst".*--text-column'):
        read(name, content)
    with pytest.raises(DamagedSourceError, match=f"{name}: .*cut off"):
        read(name, content[:-30])


@pytest.mark.parametrize(
    ("name", "content", "extra"),
    [
        ("a.xlsx", "", "xlsx"),
        ("a.html", "<p>One.</p>", "web"),
        ("a.rss", "<rss/>", "web"),
        ("a.warc", "", "web"),
    ],
)
def test_a_missing_extra_names_its_install_command(read, monkeypatch, name, content, extra):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(SourceError, match=rf'{name}: .*pip install "\.\[{extra}\]"'):
        read(name, content)
