"""Split the text of a Nexis export into articles. There are two layouts.

In the classic layout, an article starts with a line like "1 of 2 DOCUMENTS". Then come the outlet,
the date, the headline, some fields, the text and more fields.

In the layout of Nexis Uni and Lexis+, an article starts with the headline, the outlet, the date, a
copyright line and some fields. Then come the line "Body", the text, more fields and the line "End
of Document".
"""

import re

from nerpipe.sources.news_archives.articles import Article
from nerpipe.sources.tables.dates import date_within
from nerpipe.sources.web.fragments import fragment_text

_COUNT = r"\d+ (?:of|von|van|de|sur|di) \d+"
_CLASSIC_START = re.compile(
    rf"^[^\S\n]*(?:FOCUS - )?(?:{_COUNT} (?:DO[CK]UMENT[A-Z]*|Dokumenten)|Do[ck]umento? {_COUNT})[^\S\n]*$",
    re.M,
)
_UNI_END = re.compile(
    r"^[^\S\n]*(?:End of Document|Ende des Dokuments|Fin du document|Einde van document)[^\S\n]*$",
    re.M,
)
_BODY = re.compile(r"Body|Corps|Textkörper")
_AFTER_BODY = re.compile(r"Graphic|Classification|Grafik|Klassifizierung")
_HEAD_FIELDS = """
    byline section length dateline highlight source edition headline autor rubrik länge auteur
    rubrique longueur encart origine-depeche show guests anchors series name
"""
_TAIL_FIELDS = """
    load-date language publication-type journal-code graphic document-type subject organization
    person geographic company industry ticker country state city url notes type correction
    correction-date distribution update sprache publikationstyp zeitungs-code grafik
    date-chargement langue type-publication
"""
_FIELD = re.compile(r"([\w-]+):\s*(.*)", re.DOTALL)
_META = {
    "author": ("byline", "autor", "auteur"),
    "section": ("section", "rubrik", "rubrique"),
    "highlight": ("highlight", "encart"),
    "correction": ("correction",),
}
_COPYRIGHT = re.compile(r"Copyright (?:© ?|\(c\) ?)?\d{4}|All Rights Reserved|Alle Rechte vorb")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")


def articles_in(text: str) -> list[Article]:
    """Return the text's articles, or an empty list if it is not a Nexis export."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _cover, *classic = _CLASSIC_START.split(text)
    if classic:
        articles = [_classic(_BLANK_LINES.split(part.strip("\n"))) for part in classic]
    elif len(parts := _UNI_END.split(text)) > 1:
        parts = [part for part in parts if part.strip()]
        articles = [_uni([line.strip() for line in part.split("\n")]) for part in parts]
    else:
        return []
    # Another text may have a line like "End of Document", but it won't have Nexis's fields too.
    return articles if any(article.meta for article in articles) else []


def articles_in_html(page: str) -> list[Article]:
    return articles_in(fragment_text(page)) if re.search(f"{_COUNT} DO[CK]UMENT", page) else []


def _classic(blocks: list[str]) -> Article:
    """Read an article in the classic layout, whose blocks of wrapped lines end at blank lines."""
    blocks = [block for block in blocks if block.strip()]
    dated = next((index for index, block in enumerate(blocks[:5]) if _date_in(block)), None)
    masthead = [] if dated is None else "\n".join(blocks[: dated + 1]).split("\n")
    rest = [" ".join(block.split()) for block in blocks[0 if dated is None else dated + 1 :]]
    head = [
        index for index, block in enumerate(rest[:12]) if _field(block, _HEAD_FIELDS, caps=True)
    ]
    # The headline may fill several blocks, up to the first field. But a line such as "SOURCE:" far
    # below the headline is part of the text, and not a field.
    start = head[0] if head and head[0] <= 3 else min(1, len(rest))
    headline = " ".join(rest[:start])
    fields: dict[str, str] = {}
    while start < len(rest) and (field := _field(rest[start], _HEAD_FIELDS, caps=True)):
        fields, start = fields | field, start + 1
    body = _before_tail(
        [re.sub("^BODY: ?", "", block) for block in rest[start:]], fields, caps=True
    )
    outlet = next((line.strip() for line in masthead if _is_outlet(line)), "")
    return _article(body, fields.get("headline", headline), outlet, masthead, fields)


def _uni(lines: list[str]) -> Article:
    """Read an article in the Nexis Uni layout, where each line is a paragraph.

    The lines of the first article start with a cover page, which lists all the articles.
    """
    lines = [" ".join(line.split()) for line in lines if line]
    start = next((index for index, line in enumerate(lines) if _BODY.fullmatch(line)), len(lines))
    head, fields = lines[:start], dict[str, str]()
    notices = [index for index, line in enumerate(head) if _COPYRIGHT.match(line)]
    dates = [
        index
        for index, line in enumerate(head[: notices[0]] if notices else head)
        if _date_in(line) and not _field(line, _HEAD_FIELDS + _TAIL_FIELDS) and ": " not in line
    ]
    dated = dates[-1] if dates else min(2, len(head))
    for line in head[dated:]:
        fields |= _field(line, _HEAD_FIELDS)
    headline, outlet = ["", "", *head[:dated]][-2:]
    body = _before_tail(lines[start + 1 :], fields)
    return _article(body, headline, outlet, head[dated : dated + 1], fields)


def _before_tail(blocks: list[str], fields: dict[str, str], *, caps: bool = False) -> list[str]:
    """Return the blocks of the article's text, without the fields and notices that follow it.

    The fields that are found are added to `fields`.
    """
    end = len(blocks)
    if not caps:
        end = next((i for i, block in enumerate(blocks) if _AFTER_BODY.fullmatch(block)), end)
    for index in reversed(range(len(blocks))):
        field = _field(blocks[index], _TAIL_FIELDS, caps=caps)
        fields |= field
        is_notice = index == end - 1 == len(blocks) - 1 and _COPYRIGHT.search(blocks[index][:200])
        # The article's text never goes on after the Load-Date field.
        if (field and index == end - 1) or is_notice or "load-date" in field:
            end = min(end, index)
    return [block for block in blocks[:end] if block]


def _article(
    body: list[str], headline: str, outlet: str, masthead: list[str], fields: dict[str, str]
) -> Article:
    def first(names: tuple[str, ...]) -> str:
        return next((fields[name] for name in names if name in fields), "")

    return Article(
        text="\n\n".join(body),
        headline=headline,
        outlet=outlet,
        date=next(filter(None, map(date_within, masthead)), " ".join(masthead[-1:]).strip()),
        meta={name: first(names) for name, names in _META.items()} if fields else {},
    )


def _field(block: str, names: str, *, caps: bool = False) -> dict[str, str]:
    match = _FIELD.match(block)
    if not match or match[1].lower() not in names.split() or (caps and not match[1].isupper()):
        return {}
    return {match[1].lower(): match[2]}


def _date_in(block: str) -> bool:
    """Tell whether a block has a date line. A monthly publication gives no day: "March 2024"."""
    return any(
        len(line.strip()) < 90 and (date_within(line) or re.fullmatch(r"\s*\w+,? \d{4}\s*", line))
        for line in block.split("\n")
    )


def _is_outlet(line: str) -> bool:
    return bool(line.strip()) and not _COPYRIGHT.search(line) and not _date_in(line)
