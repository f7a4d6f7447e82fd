"""Make copies of training sentences, with other names in them or written as headlines.

Swapping the names forces the network to read the context. It will have to do the same for names
that it has never seen.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from nerpipe.examples.example import Example, Span, outermost
from nerpipe.text.names import PERSON

_WORD = re.compile(r"[^\W\d_][\w'’]*")
_LONGEST_MINOR_WORD = 3
_SWAPPED_SHARE = 0.7
_LISTED_SHARE = 0.3
_AFTER_THE = re.compile(r"\b[Tt]he $")
# Where text was rebuilt from tokens, or read from a scan, it has stray spaces at these places.
_LOOSE_JOINT = re.compile(
    r"(?<=\w)(?=-\w)|(?<=\w-)(?=\w)|(?<=\b[A-Z]\.)(?=[A-Z]\b)|(?<=\w['’])(?=s\b)"
)


class Name(NamedTuple):
    text: str
    label: str
    inner: tuple[Span, ...] = ()
    """The names inside this one. Their offsets count from the start of this name."""

    def kind(self, follows_the: bool) -> tuple[str, bool, bool, bool]:
        """Return a key that is shared by names that fit the same place in a sentence.

        A name is swapped only for another with the same key.
        """
        return self.label, " " in self.text, self.text.isupper(), follows_the


class Variation:
    def __init__(self, sentences: list[Example], listed: Iterable[Name], seed: int) -> None:
        """Collect the names to swap in, from `sentences` and from `listed`.

        Each distinct name in the sentences is as likely to be drawn as any other of its kind.
        """
        self.random = random.Random(seed)
        seen: defaultdict[tuple, dict[Name, None]] = defaultdict(dict)
        for sentence in sentences:
            for _, name, follows_the in _names_in(sentence):
                seen[name.kind(follows_the)][name] = None
        self.seen = {kind: list(names) for kind, names in seen.items()}
        self.listed: defaultdict[tuple, list[Name]] = defaultdict(list)
        for name in listed:
            self.listed[name.kind(False)].append(name)
            if name.label == PERSON:
                surname = Name(name.text.rpartition(" ")[2], PERSON)
                self.listed[surname.kind(False)].append(surname)
            elif " " in name.text:
                self.listed[name.kind(True)].append(name)

    def with_other_names(self, sentence: Example) -> Example:
        pieces, spans, done, size = [], [], 0, 0
        for span, name, follows_the in _names_in(sentence):
            if self.random.random() < _SWAPPED_SHARE:
                kind = name.kind(follows_the)
                is_listed = self.listed[kind] and self.random.random() < _LISTED_SHARE
                name = self.random.choice((self.listed if is_listed else self.seen)[kind])
            pieces += [sentence.text[done : span.start_char], name.text]
            size, done = size + len(pieces[-2]), span.end_char
            spans.append(Span(size, size + len(name.text), name.label))
            spans += [Span(size + start, size + end, label) for start, end, label in name.inner]
            size += len(name.text)
        text = "".join(pieces) + sentence.text[done:]
        return replace(sentence, text=text, spans=spans)

    def as_headline(self, sentence: Example) -> Example:
        """Rewrite a sentence as a headline, in one of three styles chosen at random.

        The styles are all capitals, every word capitalised, and all but the short words
        capitalised.
        """
        recase = self.random.choice([str.upper, _capitalised, _capitalised_if_long])
        text = _WORD.sub(lambda word: _same_length(recase, word[0]), sentence.text).rstrip()
        if text.endswith(".") and all(span.end_char < len(text) for span in sentence.spans):
            text = text[:-1]
        return replace(sentence, text=text)


def loosely_spaced(sentence: Example) -> Example:
    """Add stray spaces around hyphens, between initials and before the "s" of a possessive."""
    joints = [match.start() for match in _LOOSE_JOINT.finditer(sentence.text)]
    spans = [
        Span(start + sum(j <= start for j in joints), end + sum(j < end for j in joints), label)
        for start, end, label in sentence.spans
    ]
    text = _LOOSE_JOINT.sub(" ", sentence.text)
    return replace(sentence, text=text, spans=spans)


def _names_in(sentence: Example) -> Iterator[tuple[Span, Name, bool]]:
    """Yield each outermost name with its span, and whether "the" comes before it."""
    for span in outermost(sentence.spans):
        start, end, label = span
        inner = tuple(
            Span(a - start, b - start, inner_label)
            for a, b, inner_label in sentence.spans
            if start <= a and b <= end and b - a < end - start
        )
        follows_the = bool(_AFTER_THE.search(sentence.text, max(0, start - 4), start))
        yield span, Name(sentence.text[start:end], label, inner), follows_the


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


def _capitalised_if_long(word: str) -> str:
    return _capitalised(word) if len(word) > _LONGEST_MINOR_WORD else word


def _same_length(recase: Callable[[str], str], word: str) -> str:
    """Change a word's case, unless that would change its length.

    For example, the capital of "ß" is two letters, which would move every later span.
    """
    recased = recase(word)
    return recased if len(recased) == len(word) else word
