"""Find the names inside other names, using those that stand alone elsewhere in the same data.

Most annotations, and most models that act as teachers, mark "Bank of England" but not the "England"
in it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement

from nerpipe.examples.example import Example, Span
from nerpipe.text.names import PERSON, PLACE, USUAL_TYPES
from nerpipe.text.words import tokenize

_LEAST_USES, _LEAST_AGREEMENT = 2, 0.6
# A word such as "National" counts as ordinary if at least this share of its uses is in lower case.
_PLAIN_SHARE = 0.15
# A single word counts as an inner name only if it is a whole name in at least this share of its
# uses. That rules out "United", which is seldom a name by itself.
_LEAST_SHARE_ALONE = 0.25
_WORD = re.compile(r"\w+")


class InnerNames:
    def __init__(self, examples: list[Example]) -> None:
        labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.uses: Counter[str] = Counter()
        for example in examples:
            self.uses.update(_WORD.findall(example.text))
            for start, end, label in example.spans:
                labels[example.text[start:end]][label] += 1
        self.known = {}
        for name, counts in labels.items():
            ((label, count),) = counts.most_common(1)
            is_sure = count >= max(_LEAST_USES, _LEAST_AGREEMENT * counts.total())
            is_sure &= count >= _LEAST_SHARE_ALONE * self.uses[name]
            if is_sure and self._may_be_inner(name, label):
                self.known[name] = label
        self._found: dict[tuple[str, str], list[Span]] = {}

    def added_to(self, example: Example) -> Example:
        inner = [
            Span(start + a, start + b, inner_label)
            for start, end, label in example.spans
            for a, b, inner_label in self.within(example.text[start:end], label)
        ]
        return replace(example, spans=example.spans + inner)

    def within(self, name: str, label: str) -> list[Span]:
        """Return the names inside `name`. Their offsets count from the start of `name`."""
        # A person's name is not searched, since a first name is not a second person.
        if label == PERSON or name.isalpha():
            return []
        if (name, label) not in self._found:
            self._found[name, label] = list(self._search(name, label))
        return self._found[name, label]

    def _search(self, name: str, label: str) -> Iterator[Span]:
        tokens = tokenize(name)
        n_tokens = len(tokens.forms)
        found: list[tuple[int, int]] = []
        places = combinations_with_replacement(range(n_tokens), 2)
        for first, last in sorted(places, key=lambda place: place[0] - place[1])[1:]:
            start, end = int(tokens.starts[first]), int(tokens.ends[last])
            inner_label = self.known.get(name[start:end])
            if not inner_label or any(a <= last and first <= b for a, b in found):
                continue
            # "Gulf of Mexico" and "Mexico City" hold Mexico, and "New Mexico" doesn't.
            before = tokens.forms[first - 1] if first else ""
            ends_a_compound = last == n_tokens - 1 and before[:1].isupper()
            if inner_label == label and ends_a_compound:
                continue
            # A single word before "of", such as "Gulf" in "Gulf of Mexico", is not an inner name.
            if first == last and tokens.forms[last + 1 : last + 2] == ["of"]:
                continue
            if before != "The" or last < n_tokens - 1:
                found.append((first, last))
                yield Span(start, end, inner_label)
                for a, b, deeper_label in self.within(name[start:end], inner_label):
                    yield Span(start + a, start + b, deeper_label)

    def _may_be_inner(self, name: str, label: str) -> bool:
        words = _WORD.findall(name)
        if label not in USUAL_TYPES or not words or not name[0].isupper() or len(name) == 1:
            return False
        if len(words) > 1 and label in (PERSON, PLACE):
            return True
        return label != PERSON and not all(map(self._is_plain, words))

    def _is_plain(self, word: str) -> bool:
        if word.isupper() and len(word) > 1:
            return False
        return self.uses[word.lower()] >= _PLAIN_SHARE * (self.uses[word] + self.uses[word.lower()])
