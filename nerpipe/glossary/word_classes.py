"""Find a term's part of speech by tagging the text around it."""

from collections.abc import Iterator

from nerpipe.labelling.taggers import load_tagger
from nerpipe.text.grammars import grammar_of
from nerpipe.text.texts import in_batches

_NAMES = {"ADJ": "adjective", "VERB": "verb", "ADV": "adverb"}
NOUN, PROPER_NOUN = "noun", "proper noun"


def parts_of_speech(uses: list[tuple[str, int, int]], language: str) -> Iterator[str]:
    """Yield the part of speech of a word in each of its uses.

    A use is a passage, with the word's start and end in it. The language must have a bundled
    tagger.
    """
    is_head_first, remaining = grammar_of(language).is_head_first, iter(uses)
    for texts in in_batches((passage for passage, _, _ in uses), language):
        tags = load_tagger("bundled", language)(texts.sequence)
        for offset, (_, start, end) in zip(texts.starts[:-1], remaining, strict=False):
            head = offset + (start if is_head_first else end - 1)
            token = min(texts.token_ends.searchsorted(head, "right"), len(tags) - 1)
            yield _NAMES.get(tags[token], NOUN)
