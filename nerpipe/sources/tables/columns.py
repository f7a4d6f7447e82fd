"""Which column holds the text, the title, the date, the id and the URL."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from nerpipe.errors import SourceError
from nerpipe.sources.records import ReadOptions

Role = Literal["text", "title", "date", "id", "url", "revised"]

# Column names are listed best first, in lower case and without spaces or punctuation. For example,
# `fields.bodyText` is listed as `fieldsbodytext`.
_FULL_TEXT = """
    text content body fulltext maintext articletext articlebody articlecontent bodytext plaintext
    textcontent contenttext fullcontent newstext storytext postcontent rawtext selftext
    fieldsbodytext fieldsbody contentrendered contentencoded contenthtml bodyhtml article story html
"""
_SHORT_TEXT = "abstract description summary shortdescription document"
_USUAL_NAMES: dict[Role, str] = {
    "text": _FULL_TEXT + _SHORT_TEXT,
    "title": """
        title headline articletitle newstitle posttitle webtitle titlerendered headlinemain
        headlines heading subject
    """,
    "date": """
        published publishedat publisheddate datepublished publishdate datepublish publicationdate
        pubdate publishedon publishtime webpublicationdate date articledate postdate datetime
        timestamp created createdat createdutc time
    """,
    "id": "id docid documentid articleid newsid storyid postid uuid guid uid idoid",
    "url": "url link articleurl weburl canonicalurl permalink articlelink uri href",
    "revised": """
        updated updatedat dateupdated lastupdated modified modifiedat datemodified datemodify
        lastmodified
    """,
}
OUTLET_COLUMNS = [
    *("outlet", "sourcename", "publication", "publisher", "newspaper"),
    *("sitename", "site", "source"),
]
_MAX_LISTED = 40


class NoTextColumnError(SourceError):
    """No column of a table holds the text.

    This is raised before any record is yielded, so that an archive or a workbook can go on to its
    next part.
    """


def find_columns(names: Sequence[str], options: ReadOptions) -> dict[Role, str]:
    """Map each role, such as the text or the date, to its column if it has one.

    A column that an option names is not given any other role.
    """
    by_key = {_key(name): name for name in reversed(names)}
    named = named_columns(options)
    columns: dict[Role, str] = {}
    for role, wanted in named.items():
        if wanted in names:
            columns[role] = wanted
        elif _key(wanted) in by_key:
            columns[role] = by_key[_key(wanted)]
    for role, usual_names in _USUAL_NAMES.items():
        if role not in named:
            present = (by_key[key] for key in usual_names.split() if key in by_key)
            if free := [name for name in present if name not in columns.values()]:
                columns[role] = free[0]
    return columns


def named_columns(options: ReadOptions) -> dict[Role, str]:
    named: dict[Role, str | None] = {
        "text": options.text_column,
        "title": options.title_column,
        "date": options.date_column,
        "id": options.id_column,
        "url": options.url_column,
    }
    return {role: name for role, name in named.items() if name}


def full_text_columns(names: Iterable[str]) -> list[str]:
    """Return the columns whose names suggest a whole article, and not just a summary."""
    return [name for name in names if _key(name) in _FULL_TEXT.split()]


def text_columns(names: Iterable[str]) -> list[str]:
    """Every column that may hold the text, best first."""
    by_key = {_key(name): name for name in names}
    return [by_key[key] for key in _USUAL_NAMES["text"].split() if key in by_key]


def outlet_in(meta: Mapping[str, str]) -> str | None:
    by_key = {_key(name): value for name, value in meta.items()}
    return next((by_key[key] for key in OUTLET_COLUMNS if key in by_key), None)


def missing_column(
    table: str, role: Role, names: Sequence[str], options: ReadOptions
) -> SourceError:
    wanted = named_columns(options).get(role)
    problem = f'there is no column "{wanted}"' if wanted else "no column looks like the text"
    listed = ", ".join(f'"{name[:60]}"' for name in names[:_MAX_LISTED]) or "unnamed"
    if len(names) > _MAX_LISTED:
        listed += f" and {len(names) - _MAX_LISTED:,} more"
    error = NoTextColumnError if role == "text" else SourceError
    return error(f"{table}: {problem}. Its columns are {listed}. Name one with --{role}-column.")


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name
