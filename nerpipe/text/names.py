"""What all finders of names agree on: the three usual types, and where a name starts and ends."""

import re

PERSON, ORGANISATION, PLACE = USUAL_TYPES = ("person", "organisation", "place")
_TYPE_OF_LABEL = {
    **dict.fromkeys(["per", "pers", "person"], PERSON),
    **dict.fromkeys(["org", "organisation", "organization"], ORGANISATION),
    **dict.fromkeys(["loc", "location", "gpe", "fac", "facility", "place"], PLACE),
}
_BULLETS = re.compile(r"(?:[^\w\s]+\s+)+(?=\S)")
_ARTICLE = re.compile(r"[Tt]he\s+(?=\S)")
_POSSESSIVE = re.compile(r"(?<=\S)\s?['’] ?[sS]$|(?<=[sS])\s?['’]$")
_SENTENCE_END = re.compile(r"""(?:^|[.!?:\n])[\s"'“‘(•]*$""")


def type_of(label: str) -> str:
    """Map a label such as PER or GPE to one of the usual types. Other labels stay as they are."""
    return _TYPE_OF_LABEL.get(label.lower(), label)


def trimmed_name(text: str, start: int, end: int) -> tuple[int, int]:
    """Return a name's start and end without a leading bullet or "the", or a possessive ending.

    A capitalised "The" is kept unless it opens a sentence, so "The Hague" stays whole.
    """
    surface = text[start:end]
    start, end = start + len(surface) - len(surface.lstrip()), start + len(surface.rstrip())
    if bullets := _BULLETS.match(text, start, end):
        start = bullets.end()
    if article := _ARTICLE.match(text, start, end):
        opens_sentence = _SENTENCE_END.search(text[max(0, start - 6) : start])
        if text[start] == "t" or opens_sentence:
            start = article.end()
    if possessive := _POSSESSIVE.search(text[start:end]):
        end = start + possessive.start()
    return start, end
