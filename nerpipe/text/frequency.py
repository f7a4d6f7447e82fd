"""How common a word or phrase is in general language."""

import logging
from collections.abc import Callable
from functools import cache, partial

# wordfreq finds these itself, under nb, fil and sh. For others its nearest is another language.
_LISTED_AS_ANOTHER = ("no", "nn", "tl", "hr", "sr", "bs")


@cache
def zipf_scale(language: str) -> Callable[[str], float | None]:
    """Gives log10 of uses per billion words, or None where wordfreq can't read the language."""
    import wordfreq

    logging.getLogger("wordfreq").setLevel(logging.ERROR)  # It warns of each near match.
    if language in wordfreq.available_languages() or language in _LISTED_AS_ANOTHER:
        zipf = partial(wordfreq.zipf_frequency, lang=language)
        try:
            zipf("a")
        except ImportError:  # Chinese, Japanese and Korean need the extra wordfreq[cjk].
            pass
        else:
            return zipf
    return lambda phrase: None
