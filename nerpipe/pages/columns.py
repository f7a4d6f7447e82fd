"""The columns that many tables have."""

from nerpipe.pages.address import Address
from nerpipe.pages.panels import Column
from nerpipe.pages.questions import Row
from nerpipe.pages.scene import Scene


def name(scene: Scene, label: str = "Term", key: str = "term") -> Column:
    return Column(key, label, "name", scene.subject)


def documents(scene: Scene, **where: object) -> Column:
    """Make a column of document counts that link to the sentences about each row's subject.

    `where` adds options to the links, which narrow down those sentences.
    """
    return Column(
        "doc_freq", "Documents", "count", lambda row: scene.sentences(row, **where), has_bar=True
    )


def mentions(scene: Scene) -> Column:
    return Column("freq", "Mentions", "count", scene.sentences, is_minor=True)


def by_outlet(scene: Scene, found: Row) -> list[Column]:
    """Make the columns for the counts that the macro term_outlets returns.

    Each count links to that outlet's sentences about `found`.
    """

    def uses(row: Row) -> Address:
        return scene.sentences(found, outlet=row["outlet"])

    return [
        Column("doc_freq", "Documents", "count", uses, has_bar=True),
        Column("share", "Its share", "share", uses),
    ]
