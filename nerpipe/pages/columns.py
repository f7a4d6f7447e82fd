"""The columns that many tables have."""

from nerpipe.pages.panels import Column
from nerpipe.pages.scene import Scene


def name(scene: Scene, label: str = "Term", key: str = "term") -> Column:
    return Column(key, label, "name", scene.subject)


def documents(
    scene: Scene, label: str = "Documents", key: str = "doc_freq", bar: bool = True, **where: object
) -> Column:
    """A count that leads to the sentences of its row's subject. `where` narrows those."""
    return Column(key, label, "count", lambda row: scene.sentences(row, **where), has_bar=bar)


def mentions(scene: Scene, **where: object) -> Column:
    return Column(
        "freq", "Mentions", "count", lambda row: scene.sentences(row, **where), is_minor=True
    )
