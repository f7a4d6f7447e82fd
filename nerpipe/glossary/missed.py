"""Accepted terms that no layer finds. They join the corpus's phrases, and so are counted."""

from nerpipe.storage.phrases import load_phrases
from nerpipe.storage.workspace import Workspace


def missed_terms(workspace: Workspace, corpus: str) -> list[str]:
    """Their spellings, less those that are phrases already."""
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
    # The key 0 is that of a text with no letter or digit, which can't be a phrase.
    known = {0, *load_phrases(workspace.phrases_file(corpus))["key"].to_pylist()}
    keys = phrase_keys(spellings)[0].tolist()
    return [spelling for spelling, key in zip(spellings, keys, strict=True) if key not in known]
