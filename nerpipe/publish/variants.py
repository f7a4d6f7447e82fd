"""Group a corpus's spellings, as the table `members`. The rules are in sql/variants."""

from nerpipe.database.engine import Engine


def group_variants(engine: Engine, language: str) -> None:
    """The steps that depend on the corpus alone, and so are stored with its statistics."""
    steps = (
        "capitals",
        "spelling",
        "endings",
        "inflection",
        "bases",
        "members",
        "acronyms",
        "join",
    )
    for step in steps:
        engine.run(f"variants/{step}", language=language)


def follow_redirects(engine: Engine) -> None:
    """The last step, on `stored_members`. Any dump in the workspace may have changed its input."""
    for step in ("capitals", "redirects", "join", "parts"):
        engine.run(f"variants/{step}")
