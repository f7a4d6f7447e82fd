import pytest

from nerpipe.text.names import trimmed_name


@pytest.mark.parametrize(
    ("before", "span", "name"),
    [
        ("She left ", "the Senate", "Senate"),
        ("", "The Senate", "Senate"),
        ("She flew to ", "The Hague", "The Hague"),
        ("It was ", "Sarpong's", "Sarpong"),
        ("", "• Ama Sarpong", "Ama Sarpong"),
        ("", "• The Senate", "Senate"),
        ("News ", "| — Reuters", "Reuters"),
        ("Follow ", "@Reuters", "@Reuters"),
    ],
)
def test_where_a_name_starts_and_ends(before, span, name):
    text = f"{before}{span} today."
    start, end = trimmed_name(text, len(before), len(before) + len(span))
    assert text[start:end] == name
