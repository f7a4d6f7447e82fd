"""Turn wikitext into prose, in the order in which MediaWiki itself reads it.

Every step takes linear time. Where markup is unbalanced, a step drops a line or a paragraph rather
than the rest of the article.
"""

from datetime import datetime

from nerpipe.sources.wiki.wikitext.blocks import drop_back_matter, paragraphs
from nerpipe.sources.wiki.wikitext.links import HIDDEN_NAMESPACES, replace_links
from nerpipe.sources.wiki.wikitext.tables import drop_tables
from nerpipe.sources.wiki.wikitext.tags import replace_extension_tags, strip_formatting
from nerpipe.sources.wiki.wikitext.templates.call import PageContext
from nerpipe.sources.wiki.wikitext.templates.expansion import expand_templates


def clean_wikitext(
    wikitext: str,
    *,
    title: str = "",
    revised: datetime | None = None,
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES,
) -> str:
    """Return paragraphs, headings and list items, each on one line, with blank lines between.

    `revised` stands for "now" in ages and dates, so that the text never depends on the clock.
    """
    text = replace_extension_tags(f"\n{wikitext}\n")
    text = drop_back_matter(text)
    text = expand_templates(text, PageContext(title=title, revised=revised))
    text = drop_tables(text)
    text = replace_links(text, hidden_namespaces)
    text = strip_formatting(text)
    return "\n\n".join(paragraphs(text))
