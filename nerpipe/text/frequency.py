"""How common a word or phrase is in general language."""

from collections.abc import Callable
from functools import cache, partial


@cache
def zipf_scale(language: str) -> Callable[[str], float | None]:
    """Gives log10 of uses per billion words, or None where wordfreq can't read the language."""
    import wordfreq

    if language in wordfreq.available_languages():
        zipf = partial(wordfreq.zipf_frequency, lang=language)
        try:
            zipf("a")
        except ImportError:  # Chinese, Japanese and Korean need the extra wordfreq[cjk].
            pass
        else:
            return zipf
    return lambda phrase: None
