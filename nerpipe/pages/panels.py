"""A page is a heading and some panels. A panel is one query and a way to show its rows."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from nerpipe.errors import NerpipeError
from nerpipe.pages.address import FILTERS, Address, AddressError
from nerpipe.pages.questions import Row, limited
from nerpipe.pages.scene import Scene

PAGE_SIZE = 50
Kind = Literal["text", "name", "count", "share", "ratio", "decimal", "day", "decision", "undo"]
Order = Literal["ascending", "descending"]


class NoAnswerError(NerpipeError):
    """A SQL macro can't answer and says why. For example, it has no documents to compare with."""


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    kind: Kind = "text"
    link: Callable[[Row], Address | None] | None = None
    has_bar: bool = False
    is_minor: bool = False
    """A minor column is left out on a narrow screen."""
    sort: Address | None = None
    order: Order | None = None
    """This is set only on the column that the rows are sorted by."""


@dataclass(frozen=True)
class Tab:
    label: str
    address: Address
    is_current: bool = False


@dataclass
class Panel:
    id: str
    title: str
    columns: Sequence[Column] = ()
    query: str | None = None
    rows: list[Row] | None = None
    """This is None until the query has run. A panel may also be given its rows in advance."""
    form: str = "table"
    """The macro in forms.html that draws the panel."""
    size: int | None = 10
    """How many rows to show, or None for all."""
    width: Literal["full", "wide", "half", "third"] = "half"
    note: str = ""
    empty: str = "Nothing here passes the filters. Widen or clear them."
    tabs: Sequence[Sequence[Tab]] = ()
    chart: Callable[[list[Row]], dict[str, Any]] | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    """The values that the `form` macro needs besides the rows."""
    is_paged: bool = False
    more: Address | None = None
    """The address that shows the rest of the rows, if this panel doesn't page through them."""
    hides_if_empty: bool = False
    is_slow: bool = False
    """The explorer first shows the page without its slow panels, and then fills them in."""
    has_more: bool = False
    first: int = 0
    """How many rows lie on earlier pages."""

    @property
    def shown_query(self) -> str | None:
        return self.query and limited(self.query, self.size, self.first)


@dataclass
class Page:
    title: str
    panels: list[Panel]
    section: str = ""
    """The menu entry that the page belongs to."""
    lead: str = ""
    head: str | None = None
    """The template that is drawn above the panels. It is given `facts`."""
    facts: dict[str, Any] = field(default_factory=dict)
    filters: Sequence[str] = FILTERS
    tabs: Sequence[Tab] = ()
    back: Tab | None = None

    def panel(self, panel_id: str) -> Panel:
        for panel in self.panels:
            if panel.id == panel_id:
                return panel
        raise AddressError(f"This view has no table “{panel_id}”.")

    def found(self, panel_id: str) -> list[Row]:
        return next((panel.rows or [] for panel in self.panels if panel.id == panel_id), [])


def tabs(
    address: Address, option: str, labels: dict[str, str], current: str, default: str | None = None
) -> list[Tab]:
    """Make a tab for each value of an option.

    The default value is the first one, unless `default` names another. Its tab leaves the option
    out of the address.
    """
    default = default or next(iter(labels))
    return [
        Tab(
            label,
            address.changed(**{option: None if value == default else value}),
            value == current,
        )
        for value, label in labels.items()
    ]


def narrowed(page: Page, address: Address) -> Page:
    """If the option `only` names a panel, return a page with just that panel.

    Its rows are split into pages. A chart or a document is then shown as a table.
    """
    if not (panel_id := address.text("only")):
        return page
    panel = page.panel(panel_id)
    form = "table" if panel.form in ("chart", "document") else panel.form
    whole = replace(panel, form=form, size=PAGE_SIZE, width="full", is_paged=True)
    whole.hides_if_empty = whole.is_slow = False
    back = Tab(page.title, address.changed(only=None))
    return Page(
        f"{page.title}: {panel.title}", [whole], page.section, filters=page.filters, back=back
    )


def fill(page: Page, scene: Scene, with_slow: bool = True, threads: int = 4) -> None:
    """Run the panels' queries in parallel, and store the rows in the panels."""

    def answer(panel: Panel) -> None:
        size = panel.size
        panel.first = (scene.address.page - 1) * size if panel.is_paged and size else 0
        if panel.rows is not None:
            rows = panel.rows[panel.first :]
        else:
            try:
                rows = scene.ask(limited(panel.query or "", size and size + 1, panel.first))
            except NoAnswerError as error:
                rows, panel.empty = [], str(error)
        panel.rows, panel.has_more = rows[:size], size is not None and len(rows) > size

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(answer, [one for one in page.panels if with_slow or not one.is_slow]))
