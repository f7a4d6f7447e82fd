"""A term's part of speech, as a tagger reads it in the term's example."""

from nerpipe.labelling.taggers import load_tagger
from nerpipe.models.folder import TAGGERS
from nerpipe.text.grammars import grammar_of
from nerpipe.text.texts import in_batches

_NAMES = {"ADJ": "adjective", "VERB": "verb", "ADV": "adverb"}
NOUN, PROPER_NOUN = "noun", "proper noun"
_CONTEXT = 60  # Characters on each side.


def parts_of_speech(uses: list[tuple[str, int, int]], language: str) -> list[str | None]:
    """Each use is a sentence, and the term's start and end in it. None with no bundled tagger."""
    if language not in TAGGERS:
        return [None] * len(uses)
    found: list[str | None] = [NOUN] * len(uses)
    # A phrase is named by its noun.
    single = [
        n for n, (text, start, end) in enumerate(uses) if start < end and " " not in text[start:end]
    ]
    passages = (uses[n][0][max(uses[n][1] - _CONTEXT, 0) : uses[n][2] + _CONTEXT] for n in single)
    numbers = iter(single)
    for texts in in_batches(passages, language):
        tags = load_tagger("bundled", language)(texts.sequence)
        for offset, number in zip(texts.starts[:-1], numbers, strict=False):
            _, start, end = uses[number]
            head = min(start, _CONTEXT) + (
                0 if grammar_of(language).is_head_first else end - start - 1
            )
            token = min(texts.token_ends.searchsorted(offset + head, "right"), len(tags) - 1)
            found[number] = _NAMES.get(tags[token], NOUN)
    return found
