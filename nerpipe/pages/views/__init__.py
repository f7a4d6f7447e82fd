"""Each view turns a scene into a page."""

from collections.abc import Callable

from nerpipe.pages.address import AddressError
from nerpipe.pages.panels import Page, narrowed
from nerpipe.pages.scene import Scene
from nerpipe.pages.views import (
    compare,
    documents,
    lists,
    overview,
    review,
    search,
    sentences,
    status,
    subject,
    trends,
)

_VIEWS: dict[str, Callable[[Scene], Page]] = {
    "overview": overview.overview,
    "entities": lists.entities,
    "terms": lists.terms,
    "trends": trends.trends,
    "compare": compare.compare,
    "subject": subject.subject,
    "sentences": sentences.sentences,
    "documents": documents.documents,
    "document": documents.document,
    "search": search.search,
    "review": review.review,
    "status": status.status,
}


def page_of(scene: Scene) -> Page:
    """Build the page for a scene's address, without running its panels' queries."""
    if scene.address.view not in _VIEWS:
        raise AddressError(f"There is no view “{scene.address.view}”.")
    return narrowed(_VIEWS[scene.address.view](scene), scene.address)
