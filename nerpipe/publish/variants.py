"""Group a corpus's spellings into terms, in the table `members`. The rules are in sql/variants."""

from nerpipe.database.engine import Engine


def group_variants(engine: Engine, language: str) -> None:
    """Run the steps that depend only on the corpus. Their result is stored with its statistics."""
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
    """Join the groups in `stored_members` that Wikipedia's redirects connect.

    This last step is not stored with the statistics, because any dump in the workspace may change
    the redirects.
    """
    for step in ("capitals", "redirects", "join", "parts"):
        engine.run(f"variants/{step}")
