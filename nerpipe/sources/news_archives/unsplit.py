"""Warn about a news archive's export in a form that nerpipe can't split into articles."""

import re

from nerpipe.sources.records import Notice

# Nexis, Factiva and ProQuest put these lines after each article.
_ARTICLE_END = re.compile(r"End of Document|^Document \w{25}$|^ProQuest document ID:", re.MULTILINE)


def unsplit_notices(text: str, name: str) -> list[Notice]:
    if (count := len(_ARTICLE_END.findall(text))) < 2:
        return []
    message = (
        f"{name}: it seems to be an export of {count:,} articles, and is read as one document. "
        "Export from Nexis as DOCX or text, from Factiva as HTML, or from others as a table."
    )
    return [Notice(message)]
