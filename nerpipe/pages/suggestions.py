"""What the search box offers while a reader types."""

from typing import Any

from nerpipe.pages import formats
from nerpipe.pages.questions import limited
from nerpipe.pages.scene import Scene
from nerpipe.pages.views import search


def suggestions(scene: Scene) -> list[dict[str, Any]]:
    """Suggest terms and entities, or documents if the address has `of=texts`."""
    words = scene.address.text("q")
    if words is None:
        return []
    if scene.address.choice("of", ("names", "texts")) == "texts":
        return [
            {
                "label": row["title"] or row["excerpt"],
                "detail": f"…{row['excerpt'][50:]}…",
                "href": f"/{scene.to('document', doc=row['doc_id'], at=row['start_char'], type=None)}",
            }
            for row in scene.ask(limited(search.texts(scene, words).query or "", 3))
        ]
    return [
        {
            "label": row["term"],
            "type": row["type"],
            "detail": f"as “{row['spelling']}”, " * (words.lower() not in row["term"].lower())
            + formats.counted(row["doc_freq"], "document"),
            "href": f"/{scene.subject(row)}",
        }
        for row in scene.ask(limited(search.names(scene, words).query or "", 7))
    ]
