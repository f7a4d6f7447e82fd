"""The scripts that share temporary tables say so at their top."""

import re
from pathlib import Path

import pytest

SQL = Path(__file__).parent.parent / "sql"
SCRIPTS = [
    file
    for folder in ("entities", "ingest", "load", "statistics", "tally", "variants")
    for file in sorted((SQL / folder).glob("*.sql"))
]


@pytest.mark.parametrize("file", SCRIPTS, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_script_declares_every_table_that_it_leaves(file):
    header, _, body = file.read_text().partition("\n\n")
    assert "-- Reads: " in header
    made = set(
        re.findall(
            r"(?:TEMP (?:TABLE|VIEW|MACRO)|INSERT INTO|UPDATE) (?:(?:nerpipe\.)?internal\.)?(\w+)",
            body,
        )
    )
    dropped = set(re.findall(r"DROP (?:TABLE|VIEW) (\w+)", body))
    assert made - dropped <= set(re.findall(r"\w+", header.partition("-- Leaves: ")[2]))
