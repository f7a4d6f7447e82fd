"""What a corpus holds, and how fresh it is."""

from nerpipe.pages import charts, periods
from nerpipe.pages.panels import Column, Page, Panel
from nerpipe.pages.questions import script
from nerpipe.pages.scene import Scene
from nerpipe.pages.views import documents, lists, trends

_SHORT = 8


def overview(scene: Scene) -> Page:
    corpus, chosen_type = scene.corpus, scene.address.text("type")
    panels = [_volume(scene)] if corpus.has_timeline else []
    for one in [chosen_type] if chosen_type else corpus.types[:6]:
        panels.append(lists.brief_entities(scene, one, _SHORT))
    panels.append(lists.brief_terms(scene, _SHORT))
    if corpus.has_timeline:
        panels.append(trends.brief_rising(scene, _SHORT))
    if len(corpus.outlets) > 1:
        panels.append(_outlets(scene))
    [totals] = scene.ask(script("totals", corpus=corpus.name, chosen=scene.chosen()))
    facts = totals | {"run": scene.runs[-1] if scene.runs else None}
    return Page(
        corpus.name,
        [*panels, documents.samples(scene)],
        "overview",
        head="overview.html",
        facts=facts,
    )


def _volume(scene: Scene) -> Panel:
    first, last = periods.drawn(scene)
    query = script(
        "volume", chosen=scene.chosen(), unit=periods.unit(scene), first=first, last=last
    )
    return charts.over_time(
        scene,
        "Documents over time",
        query,
        lambda _, period: scene.to("documents", **period),
        has_share=False,
    )


def _outlets(scene: Scene) -> Panel:
    columns = [
        Column("outlet", "Outlet", link=lambda row: scene.to("overview", outlet=row["outlet"])),
        Column(
            "n_documents",
            "Documents",
            "count",
            lambda row: scene.to("documents", outlet=row["outlet"]),
            has_bar=True,
        ),
    ]
    query = script("outlets", chosen=scene.chosen())
    return Panel("outlets", "Outlets", columns, query, size=_SHORT, width="third")
