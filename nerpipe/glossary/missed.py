"""List the accepted terms that no layer finds.

The caller adds them to the corpus's phrases, so that they are counted.
"""

from nerpipe.storage.phrases import load_phrases
from nerpipe.storage.workspace import Workspace


def missed_terms(workspace: Workspace, corpus: str) -> list[str]:
    """Return the spellings of the missed terms, except those that are already phrases."""
    accepted = [one for one in workspace.reviews(corpus).terms if one.decision == "accepted"]
    if not accepted:
        return []
    from nerpipe.database.query import fetch, reading
    from nerpipe.finders.phrases import phrase_keys

    with reading(workspace) as connection:
        lost = {row["concept"] for row in fetch(connection, "glossary/lost", corpus=corpus)}
    spellings = [
        spelling
        for one in accepted
        if one.concept in lost
        for spelling in (one.term or one.concept, *one.variants)
    ]
    if not spellings:
        return []
    # A text with no letter or digit has the key 0, and can't be a phrase.
    known = {0, *load_phrases(workspace.phrases_file(corpus))["key"].to_pylist()}
    keys = phrase_keys(spellings)[0].tolist()
    return [spelling for spelling, key in zip(spellings, keys, strict=True) if key not in known]
