"""Order a corpus's sentences by how much a teacher's labels on them would teach.

The teacher is a slow model whose labels train a fast one, the student. Its time goes first to
sentences with capitalised words that the corpus uses often and that the student hasn't met. The
order doesn't depend on how many sentences are taken, so a longer run extends a shorter one.
"""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from nerpipe.examples.example import Example, in_groups
from nerpipe.text.sequence import split_texts

_PROSE_TOKENS = range(7, 61)
_LEAST_PLAIN_WORDS, _LEAST_PLAIN_SHARE = 5, 0.45
# Only this many of a sentence's best runs of capitalised words count towards its worth. Otherwise a
# list of names would always win.
_RUNS_COUNTED = 4
# Each sentence costs this many tokens on top of its length. Otherwise only short ones would win.
_OVERHEAD = 12
# One sentence in this many is taken at random, so that the student meets ordinary text too.
_RANDOM_EVERY = 6


@dataclass(frozen=True, slots=True)
class Sentence:
    doc: str | None
    text: str
    n_tokens: int
    capitalised_runs: tuple[str, ...]
    is_prose: bool
    """False for a heading, a list item or a table's row."""


def sentences_by_worth(corpora: list[Iterable[Example]], language: str) -> Iterator[Sentence]:
    """Yield every distinct sentence, the most useful first.

    The corpora take turns, so that each gives about the same number of tokens.
    """
    seen: set[str] = set()
    pools = [list(_distinct(_sentences(texts, language), seen)) for texts in corpora]
    uses = Counter(run for pool in pools for s in pool for run in s.capitalised_runs)
    taught: Counter[str] = Counter()
    queues = [_best_first([s for s in pool if s.is_prose], uses, taught) for pool in pools]
    turns = [(0, index) for index in range(len(queues))]
    while turns:
        n_tokens, index = heapq.heappop(turns)
        if sentence := next(queues[index], None):
            taught.update(sentence.capitalised_runs)
            heapq.heappush(turns, (n_tokens + sentence.n_tokens, index))
            yield sentence
    yield from _shuffled([s for pool in pools for s in pool if not s.is_prose])


def _best_first(
    pool: list[Sentence], uses: Counter[str], taught: Counter[str]
) -> Iterator[Sentence]:
    """Yield the sentence that is worth most each time, with an occasional random one.

    A sentence's worth can only fall as others are taught. An old value in the heap is therefore an
    upper bound, and needs working out again only when it reaches the top.
    """

    def worth(sentence: Sentence) -> float:
        gains = (math.log1p(uses[run]) * 0.5 ** taught[run] for run in sentence.capitalised_runs)
        return sum(heapq.nlargest(_RUNS_COUNTED, gains)) / (sentence.n_tokens + _OVERHEAD)

    pool = _shuffled(pool)
    heap = [(-worth(sentence), index) for index, sentence in enumerate(pool)]
    heapq.heapify(heap)
    taken: set[int] = set()
    at_random = (index for index in range(len(pool)) if index not in taken)
    while len(taken) < len(pool):
        if len(taken) % _RANDOM_EVERY == _RANDOM_EVERY - 1:
            index = next(at_random)
        else:
            bound, index = heapq.heappop(heap)
            if index in taken:
                continue
            if (now := -worth(pool[index])) > bound:
                heapq.heappush(heap, (now, index))
                continue
        taken.add(index)
        yield pool[index]


def _sentences(texts: Iterable[Example], language: str) -> Iterator[Sentence]:
    for group in in_groups(texts):
        sequence = split_texts([example.text for example in group], language)
        firsts, stops = sequence.sentence_edges[:-1], sequence.sentence_edges[1:]
        for index, first, stop in zip(
            sequence.text_of(firsts).tolist(), firsts.tolist(), stops.tolist(), strict=True
        ):
            example, forms = group[index], sequence.forms(first, stop)
            text = example.text[sequence.start_char[first] : sequence.end_char[stop - 1]]
            yield Sentence(example.doc, text, len(forms), _runs(forms), _is_prose(forms))


def _runs(forms: list[str]) -> tuple[str, ...]:
    runs = groupby(forms, lambda form: form[0].isupper())
    return tuple(dict.fromkeys(" ".join(run) for is_capitalised, run in runs if is_capitalised))


def _is_prose(forms: list[str]) -> bool:
    n_plain = sum(form.isalpha() and not form[0].isupper() for form in forms)
    enough = max(_LEAST_PLAIN_WORDS, _LEAST_PLAIN_SHARE * len(forms))
    return len(forms) in _PROSE_TOKENS and n_plain >= enough


def _distinct(sentences: Iterable[Sentence], seen: set[str]) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.text not in seen:
            seen.add(sentence.text)
            yield sentence


def _shuffled(sentences: list[Sentence]) -> list[Sentence]:
    return random.Random(0).sample(sentences, len(sentences))
