"""The columns that many tables have."""

from nerpipe.pages.panels import Column
from nerpipe.pages.scene import Scene


def name(scene: Scene, label: str = "Term", key: str = "term") -> Column:
    return Column(key, label, "name", scene.subject)


def documents(scene: Scene, **where: object) -> Column:
    """A count that leads to the sentences of its row's subject. `where` narrows those."""
    return Column(
        "doc_freq", "Documents", "count", lambda row: scene.sentences(row, **where), has_bar=True
    )


def mentions(scene: Scene) -> Column:
    return Column("freq", "Mentions", "count", scene.sentences, is_minor=True)
