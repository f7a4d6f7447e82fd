"""Find where sentences start."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

# `PARAGRAPH_BREAK` and `_BLANKED` each start with a single character class, because `re` searches
# for such a pattern several times as fast.
PARAGRAPH_BREAK = re.compile(r"[\r\n\f\u2029](?:(?<=[\f\u2029])|(?:(?<=\r)\n)?+[^\S\r\n]*[\r\n])")
# Some characters are replaced by spaces before sentencex sees the text. It never splits inside
# quotes or brackets, so an unclosed one would make pages into one sentence. It also panics on some
# unusual spaces. A line break inside a block of text counts as a space too.
_ODD_SPACES = r"\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff"
_BLANKED = re.compile(rf"""["'`“”„‘’«»‹›()\[\]{{}}\x00-\x1f{_ODD_SPACES}\ud800-\udfff]""")
_LINE = re.compile(r"[^\r\n]+")
_WIDEST_WRAP = 160
_FULL_LINE, _NEARBY = 0.8, 4
_ITEM_WORDS, _LIST_ITEMS = 3, 3


def sentence_starts(text: str, language: str) -> Iterator[int]:
    """Yield the offsets at which sentences start, in ascending order.

    A token belongs to the last sentence that starts at or before it.
    """
    for start, end in _blocks(text):
        yield from _paragraph_starts(text[start:end], start, language)


def has_standalone_lines(text: str) -> bool:
    return sum(1 for _ in _blocks(text)) > 1 + len(PARAGRAPH_BREAK.findall(text))


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each block of text.

    A block is a paragraph, or a line in one that stands alone, such as a headline or a menu item.
    """
    start = 0
    for end, after in [*(gap.span() for gap in PARAGRAPH_BREAK.finditer(text)), (len(text), 0)]:
        if text.find("\n", start, end) >= 0 or text.find("\r", start, end) >= 0:
            lines = list(_LINE.finditer(text, start, end))
            for number in _block_ends([line[0].strip() for line in lines]):
                yield start, lines[number].end()
                start = lines[number + 1].start()
        yield start, end
        start = after


def _block_ends(lines: list[str]) -> Iterator[int]:
    """Yield the indices of the lines that their author ended, rather than wrapped when full."""
    is_item = [len(line.split(maxsplit=_ITEM_WORDS)) <= _ITEM_WORDS for line in lines]
    for number, (line, following) in enumerate(pairwise(lines)):
        if not line or not following or line.endswith((",", "-")):
            continue
        nearby = slice(max(0, number - 2), number + 3)
        if following[0].islower():
            # The next line continues a sentence, unless both lines are items of a list.
            is_list = len(lines) >= _LIST_ITEMS and is_item[number] and is_item[number + 1]
            if not is_list or sum(is_item[nearby]) < _LIST_ITEMS:
                continue
        width = max(map(len, lines[max(0, number - _NEARBY) : number + _NEARBY + 1]))
        with_next_word = len(line) + 1 + len(following.split(maxsplit=1)[0])
        is_menu = (
            len(is_item[nearby]) >= _LIST_ITEMS and all(is_item[nearby]) and following[0].isupper()
        )
        if width > _WIDEST_WRAP or with_next_word < _FULL_LINE * width or is_menu:
            yield number


def _paragraph_starts(paragraph: str, offset: int, language: str) -> Iterator[int]:
    yield offset
    blanked = _BLANKED.sub(" ", paragraph)
    for sentence in sentencex.get_sentence_boundaries(language, blanked)[1:]:
        start = sentence["end_index"] - len(sentence["text"].lstrip(" "))
        # Quotes and brackets that touch the first word belong to this sentence. Any others before
        # it belong to the previous sentence.
        opening = start
        while opening > 0 and blanked[opening - 1] == " " and not paragraph[opening - 1].isspace():
            opening -= 1
        if start < sentence["end_index"]:
            yield offset + opening
