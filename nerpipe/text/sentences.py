"""Find where sentences start."""

import re
from collections.abc import Iterator

import sentencex

PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
# sentencex never splits inside quotes or brackets, so an unclosed one would swallow pages, and it
# panics on some odd spaces. A single line break is a space: text is often hard-wrapped.
_BLANKED = re.compile(r"""[^\S ]|["'`“”„‘’«»‹›()\[\]{}\x00-\x1f\u200b\ufeff\ud800-\udfff]""")


def sentence_starts(text: str, language: str) -> Iterator[int]:
    """Ascending offsets. A token belongs to the last sentence that starts at or before it."""
    start = 0
    for gap in PARAGRAPH_BREAK.finditer(text):
        yield from _paragraph_starts(text[start : gap.start()], start, language)
        start = gap.end()
    yield from _paragraph_starts(text[start:], start, language)


def _paragraph_starts(paragraph: str, offset: int, language: str) -> Iterator[int]:
    yield offset
    blanked = _BLANKED.sub(" ", paragraph)
    for sentence in sentencex.get_sentence_boundaries(language, blanked)[1:]:
        start = sentence["end_index"] - len(sentence["text"].lstrip(" "))
        # The blanked marks that touch the first word open this sentence; the rest close the last.
        opening = start
        while opening > 0 and blanked[opening - 1] == " " and not paragraph[opening - 1].isspace():
            opening -= 1
        if start < sentence["end_index"]:
            yield offset + opening
