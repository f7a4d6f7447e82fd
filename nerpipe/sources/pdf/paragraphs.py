"""Join a PDF's lines into paragraphs, and mend the words that were broken over lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from nerpipe.sources.pdf.columns import columns_of
from nerpipe.sources.pdf.pages import Line, Page
from nerpipe.text.frequency import zipf_scale

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐]\n([^\W\d_]+)")
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)\]]* ?»?$""")
_BULLET = re.compile(r"[•◦▪●■‣]\s*")
_CONJUNCTIONS = ("and", "or", "und", "oder", "en", "of", "et", "ou")  # "pre- and post-war"
_COMMON_WORD = 3.0  # On the Zipf scale, this is once in a million words.


def text_of(pages: list[Page], language: str) -> str:
    paragraphs: list[list[Line]] = []
    for column in (column for page in pages for column in columns_of(page.lines)):
        if not any(_WORD.search(line.text) for line in column):
            continue  # This column holds line numbers, or the page numbers of a table of contents.
        first, *rest = _paragraphs(column)
        # Footnotes or a caption may interrupt a paragraph, so look back for the last one in the
        # same font size.
        earlier = [one for one in paragraphs[-4:] if abs(one[-1].size - first[0].size) < 0.6]
        if earlier and _goes_on(earlier[-1], first[0]):
            earlier[-1] += first
        else:
            paragraphs.append(first)
        paragraphs += rest
    text = "\n\n".join("\n".join(line.text for line in lines) for lines in paragraphs)
    text = _mend_words(_BULLET.sub("", re.sub("\xad\n?", "", text)), language)
    return re.sub(r"(?<!\n)\n(?!\n)", " ", re.sub(r"(?<=\w[-‐])\n(?=\w)", "", text)).strip()


def _paragraphs(column: list[Line]) -> Iterator[list[Line]]:
    steps = [line.top - above.top for above, line in pairwise(column) if line.top > above.top + 2]
    usual_step = min(median(steps), 2.4 * column[0].size) if len(steps) > 2 else 0
    right = max(line.right for line in column)
    paragraph = column[:1]
    for above, line in pairwise(column):
        if _starts_paragraph(above, line, right, max(1.25 * usual_step, 1.6 * line.size)):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _starts_paragraph(above: Line, line: Line, right: float, wide_step: float) -> bool:
    if abs(line.size - above.size) > 0.6 or line.top - above.top > wide_step:
        return True
    if _BULLET.match(line.text):
        return True
    if line.text[0].islower() or above.text.endswith(("-", ",")):
        return False
    # The line above ended early if this one's first word would have fitted on it, with room to spare.
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    is_short = right - above.right > first_word + (right - above.left) / 5
    is_indented = line.left > above.left + line.size / 2
    return is_short or (is_indented and _SENTENCE_END.search(above.text) is not None)


def _goes_on(paragraph: list[Line], line: Line) -> bool:
    """Whether a paragraph that ends its column goes on at the top of the next."""
    last = paragraph[-1]
    if _SENTENCE_END.search(last.text):
        return False
    width = max(each.right - each.left for each in paragraph)
    is_full = len(paragraph) > 1 and last.right - last.left > 0.8 * width
    return is_full or last.text.endswith("-") or (line.text[0].islower() and " " in last.text)


def _mend_words(text: str, language: str) -> str:
    """Rejoin the words that a hyphen breaks at the end of a line.

    The hyphen stays if the word has one elsewhere in the text, or if the second half starts a name.
    It also stays if both halves are common words but together they are not a known word.
    """
    words = set(_WORD.findall(_BROKEN.sub(" ", text).lower()))
    pairs = {pair for word in words for pair in pairwise(word.split("-"))}

    def is_word(word: str, least: float) -> bool:
        return word in words or (zipf(word) or 0) > least

    def mend(broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2].lower()
        is_name = broken[2][0].isupper() and not broken[1].isupper()
        if (start, end) in pairs or is_name:
            return f"{broken[1]}-{broken[2]}"
        if is_word(start + end, 0):
            return broken[1] + broken[2]
        if end in _CONJUNCTIONS:
            return f"{broken[1]}- {broken[2]}"
        are_words = all(len(part) > 2 and is_word(part, _COMMON_WORD) for part in (start, end))
        # German and Dutch write their compounds as one word.
        return broken[1] + "-" * (are_words and language not in ("de", "nl")) + broken[2]

    zipf = zipf_scale(language)
    return _BROKEN.sub(mend, text)
