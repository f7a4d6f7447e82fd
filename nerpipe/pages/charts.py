"""Turn a panel's rows into the data of a chart, which static/charts.js draws."""

from collections.abc import Callable
from datetime import date
from typing import Any

from nerpipe.pages import formats, periods
from nerpipe.pages.address import Address
from nerpipe.pages.panels import Column, Panel, tabs
from nerpipe.pages.questions import Row
from nerpipe.pages.scene import Scene

_MEASURES = {"documents": "Count", "share": "Share"}


def over_time(
    scene: Scene,
    title: str,
    query: str,
    link: Callable[[Row, dict[str, date]], Address],
    series: str | None = None,
    has_share: bool = True,
) -> Panel:
    """Make a panel that charts the number of documents in each period.

    The query's rows need the columns period and doc_freq. With `has_share`, they also need
    n_documents and share. `link` says where a click leads. It is given the row, and the row's
    period as the filters since and until. If `series` names a column, the chart has one line for
    each value in that column.
    """
    unit = periods.unit(scene)
    measure = scene.address.choice("measure", _MEASURES) if has_share else "documents"
    key = "share" if measure == "share" else "doc_freq"

    def target(row: Row) -> Address | None:
        return link(row, periods.bounds(scene, row["period"], unit)) if row["doc_freq"] else None

    def chart(rows: list[Row]) -> dict[str, Any]:
        lines: dict[str, list[Row]] = {}
        for row in rows:
            lines.setdefault(row[series] if series else "", []).append(row)
        peak = max(rows, key=lambda row: row[key] or 0)
        return {
            "unit": unit,
            "is_share": measure == "share",
            "axis": "Share of documents" if measure == "share" else "Documents",
            "summary": f"{title}, by {unit}. The peak is {periods.label(peak['period'], unit)}, "
            f"with {formats.counted(peak['doc_freq'], 'document')}.",
            "series": [
                {
                    "name": name,
                    "periods": [row["period"] for row in points],
                    "values": [row[key] and round(row[key], 5) for row in points],
                    "counts": [row["doc_freq"] for row in points],
                    "totals": [row["n_documents"] for row in points] if has_share else None,
                    "links": None if scene.is_snapshot else [_text(target(row)) for row in points],
                }
                for name, points in lines.items()
            ],
        }

    columns = [Column(series, "Series")] if series else []
    columns += [
        Column("period", unit.title(), "day"),
        Column("doc_freq", "Documents", "count", target, has_bar=True),
    ]
    if has_share:
        columns += [Column("n_documents", "Out of", "count"), Column("share", "Share", "share")]
    options = [periods.unit_tabs(scene)]
    options += [tabs(scene.address, "measure", _MEASURES, measure)] * has_share
    return Panel(
        "timeline",
        title,
        columns,
        query,
        form="chart",
        size=None,
        width="full",
        note=_left_out(scene),
        tabs=[] if scene.is_snapshot else [one for one in options if len(one) > 1],
        chart=chart,
    )


def _text(address: Address | None) -> str | None:
    return None if address is None else str(address)


def _left_out(scene: Scene) -> str:
    corpus, (first, last), (since, until) = scene.corpus, periods.drawn(scene), scene.dates
    undated = corpus.n_documents - corpus.n_dated
    has_strays = (not since and first != corpus.first_day) or (
        not until and last != corpus.last_day
    )
    parts = [f"{formats.counted(undated, 'document')} with no date"] * bool(undated)
    parts += [f"the corpus's few documents from outside {formats.span(first, last)}"] * has_strays
    return f"Not drawn: {', and '.join(parts)}." if parts else ""
