"""Build the report's pages about entities and terms.

A few queries fetch the rows for all of these pages at once, in place of each page's own queries.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from duckdb import DuckDBPyConnection

from nerpipe.database.query import fetch
from nerpipe.pages import periods
from nerpipe.pages.panels import Page
from nerpipe.pages.questions import Row, script
from nerpipe.pages.scene import Scene
from nerpipe.pages.views.subject import page_about

_NESTED = 8


def subject_pages(
    connection: DuckDBPyConnection, scene: Scene, ids: list[int]
) -> Iterator[tuple[Row, Scene, Page]]:
    """Yield each subject's row of sql/report/subjects.sql, with its scene and its page."""
    corpus = scene.corpus

    def by_id(name: str, **parameters: object) -> dict[int, list[Row]]:
        found = defaultdict(list)
        for row in fetch(connection, f"report/{name}", corpus=corpus.name, **parameters):
            found[row["id"]].append(row)
        return found

    first, last = periods.drawn(scene) if corpus.has_timeline else (None, None)
    dates = {"unit": periods.unit(scene) if first else "year", "first": first, "last": last}
    volume = scene.ask(script("volume", chosen=scene.chosen(), **dates))
    subjects = fetch(connection, "report/subjects", corpus=corpus.name, ids=ids, **dates)
    groups = [found["group_id"] for found in subjects]
    longer, nested = (
        by_id("nesting", ids=groups, outward=way, top=_NESTED) for way in (True, False)
    )
    examples = by_id("examples", ids=ids)
    for found in subjects:
        rows = {
            "timeline": _timeline(found, volume),
            "held-by": longer[found["group_id"]],
            "holds": nested[found["group_id"]],
            "spellings": found["spellings"] or [],
            "sentences": examples[found["id"]],
        }
        own = replace(scene, address=scene.subject(found))
        page = page_about(own, found)
        page.panels = [replace(one, rows=rows[one.id]) for one in page.panels if one.id in rows]
        page.panel("spellings").note = "With boilerplate."
        yield found, own, page


def _timeline(found: Row, volume: list[Row]) -> list[Row]:
    counts = {row["period"]: row["doc_freq"] for row in found["timeline"] or ()}
    return [
        {
            "period": row["period"],
            "doc_freq": counts.get(row["period"], 0),
            "n_documents": row["doc_freq"],
        }
        for row in volume
    ]
