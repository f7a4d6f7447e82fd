"""How common a word or phrase is in general language."""

import logging
from collections.abc import Callable
from functools import cache, partial

# wordfreq lists these languages under nb, fil and sh, and finds them there by itself. For any other
# code that it doesn't list, its nearest match would be a different language.
_LISTED_AS_ANOTHER = ("no", "nn", "tl", "hr", "sr", "bs")


@cache
def zipf_scale(language: str) -> Callable[[str], float | None]:
    """Return a function that gives the log10 of a phrase's uses per billion words.

    The function returns None if wordfreq can't read the language.
    """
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
