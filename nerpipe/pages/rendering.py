"""Render pages as HTML. Jinja escapes every value, so a corpus's text never becomes markup."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache
from importlib import resources
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from nerpipe.pages import formats, spans
from nerpipe.pages.address import FILTERS, Address
from nerpipe.pages.panels import Page
from nerpipe.pages.questions import Row
from nerpipe.pages.scene import Scene
from nerpipe.text.names import USUAL_TYPES

SCRIPTS = ("elements.js", "charts.js", "mentions.js", "search.js", "site.js")
STYLES = ("site.css", "panels.css", "text.css")


def render_page(page: Page, scene: Scene, links: list[Address] | None = None) -> Markup:
    """Render the menu and the main part of a page.

    If `links` is given, every address that the page links to is appended to it.
    """
    return render("page.html", page=page, scene=scene, is_snapshot=scene.is_snapshot, links=links)


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


def joined(names: Iterable[str]) -> bytes:
    return b"\n".join(map(static_file, names))


def static_file(name: str) -> bytes:
    if name == "plotly.js":
        return (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return (resources.files("nerpipe.pages") / "static" / name).read_bytes()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("nerpipe.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    names = ("count", "counted", "share", "ratio", "decimal", "day", "web_link")
    environment.filters |= {name: getattr(formats, name) for name in names}
    environment.filters |= {"href": _href, "json": _json, "hue": _hue}
    environment.filters |= {"with_code": _with_code, "with_breaks": _with_breaks}
    environment.globals |= {
        "FILTERS": FILTERS,
        "span": formats.span,
        "today": date.today,
        "spans": spans,
        "marked_sentence": _marked_sentence,
        "numbered": _numbered,
    }
    return environment


@pass_context
def _href(context: Context, address: Address) -> str:
    if (links := context.get("links")) is not None:
        links.append(address)
    return f"#{address}" if context["is_snapshot"] else f"/{address}"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _hue(type_name: str | None) -> str:
    if type_name is None:
        return "concept"
    return type_name if type_name in USUAL_TYPES else "other"


def _with_code(text: str) -> Markup:
    """Show the text between backticks as code. Use this only for nerpipe's own messages."""
    return _every_other("<code>{}</code>", text.split("`"))


def _with_breaks(text: str) -> Markup:
    """Draw each run of line breaks as one small gap, without removing any of the text."""
    return _every_other('<span class="break">{}</span>', re.split(r"(\n\s*)", text))


def _every_other(element: str, parts: list[str]) -> Markup:
    """Join the parts as escaped text, wrapping every second one in `element`."""
    return Markup().join(
        Markup(element).format(part) if index % 2 else part for index, part in enumerate(parts)
    )


def _marked_sentence(row: Row) -> list[spans.Piece]:
    marks = [place | {"kind": "own"} for place in row["places"]]
    marks += [place | {"kind": "other"} for place in row["other_places"] or ()]
    return spans.pieces(row["sentence"], marks, row["sentence_start"])


def _numbered(mentions: list[Row]) -> list[dict[str, Any]]:
    """Sort the mentions into reading order, and give each its lane and its number in that order.

    A lane is the level at which a mention is underlined.
    """
    return [one | {"number": number} for number, one in enumerate(spans.in_lanes(mentions))]
