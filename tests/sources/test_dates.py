from datetime import date, datetime

import pytest

from nerpipe.errors import SourceError


@pytest.fixture
def read_dates(read):
    def read_dates(*values, **options):
        content = "date,text\n" + "".join(f'"{value}",Invented.\n' for value in values)
        return read("news.csv", content, **options)

    return read_dates


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-04",
        "2024/03/04",
        "2024.3.4",
        "20240304",
        "20240304153000",
        "4 March 2024",
        "Mar 4, 2024",
        "March 4th, 2024 at 3:30 PM",
        "04-Mar-24",
        "March 4, 2024 Monday",
        "March 4, 2024, Monday, Late Edition - Final",
        "lundi 4 mars 2024",
        "4. März 2024 Montag 10:15 AM GMT",
        "4 maart 2024 maandag",
        "4 de marzo de 2024",
        "2024-03-04T23:30:00-08:00",
        "2024-03-04 00:30:00.123+0900",
        "Mon, 04 Mar 2024 23:30:00 EST",
        "Mon Mar 04 12:00:00 +0000 2024",
        " 2024-03-04 ",
        "1709553600",
        "1709553600000",
        "45355.5",
    ],
)
def test_every_spelling_gives_the_day_as_written(read_dates, value):
    assert [record.published for record in read_dates(value)] == [date(2024, 3, 4)]


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["03/04/2024"] * 3000 + ["25/04/2024"], date(2024, 4, 3)),
        (["03/04/2024 9:30 PM", "4/25/2024"], date(2024, 3, 4)),
        (["03.04.24", "2024-01-01", "25.04.24"], date(2024, 4, 3)),
        (["03/03/2024"], date(2024, 3, 3)),
    ],
)
def test_a_later_value_settles_the_order(read_dates, values, first):
    assert read_dates(*values)[0].published == first


@pytest.mark.parametrize(
    "values",
    [["03/04/2024", "2024-12-25", "05/05/2024"], ["03/04/2024", "25/04/2024", "04/25/2024"]],
)
def test_an_unsettled_order_names_the_option(read_dates, values):
    with pytest.raises(SourceError, match=r"news\.csv, line 2: '03/04/2024'.*--date-order"):
        read_dates(*values)


@pytest.mark.parametrize(
    ("order", "day"),
    [("dmy", date(2005, 4, 3)), ("mdy", date(2005, 3, 4)), ("ymd", date(2003, 4, 5))],
)
def test_the_option_settles_the_order(read_dates, order, day):
    assert read_dates("03/04/05", date_order=order)[0].published == day


def test_a_date_against_the_stated_order_is_announced(read_dates):
    record, notice = read_dates("04/25/2024", date_order="dmy")
    assert record.published is None
    assert "--date-order dmy" in notice.message


def test_unreadable_dates_keep_their_documents_and_give_one_notice(read_dates):
    values = ["yesterday", "2024", "March 2024", "4 March", "2024-02-30", "12:30"]
    *records, notice = read_dates(*values, "")
    assert {record.published for record in records} == {None}
    assert [record.meta.get("date") for record in records] == [*values, None]
    assert "6 date(s) can't be read, such as 'yesterday' (line 2)" in notice.message


def test_a_time_of_change_becomes_the_revision(read):
    [record] = read("news.csv", "updated_at,text\n2024-03-04T01:00:00+02:00,Invented.\n")
    assert record.revised == datetime(2024, 3, 3, 23)
