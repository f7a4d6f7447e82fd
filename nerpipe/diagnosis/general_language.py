"""How common words are in general language, counted as in Marciniak et al.'s section 7.3."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import fmean

import wordfreq

from nerpipe.errors import NerpipeError
from nerpipe.sources.decoding import open_text
from nerpipe.sources.opening import source_file
from nerpipe.text.forms import caseless_form
from nerpipe.text.words import LETTER

_STOP_WORDS = 100
_WORD = re.compile(rf"{LETTER}+(?:[-']{LETTER}+)*")
_COUNT_LINE = re.compile(r'"?(?P<word>.+?)"?\s*[\s,;]\s*"?(?P<count>\d+(?:\.\d+)?)"?')


class GeneralLanguage:
    def __init__(self, language: str, counts_file: str | None = None) -> None:
        is_known = language in wordfreq.available_languages()
        if not (is_known or counts_file):
            raise NerpipeError(
                f"wordfreq has no frequencies for language {language!r}. Give --counts a file of "
                "words and their counts."
            )
        self.source = counts_file.rpartition("/")[2] if counts_file else "wordfreq"
        known = wordfreq.get_frequency_dict(language) if is_known else {}
        self._rates = _read_rates(counts_file) if counts_file else known
        self._stop_words = {w for w, _ in Counter(known or self._rates).most_common(_STOP_WORDS)}

    def content_words(self, text: str) -> list[str]:
        """Return a text's words without its stop words. A hyphenated word counts as one word."""
        words = (word.removesuffix("'s") for word in _WORD.findall(caseless_form(text)))
        return [w for w in words if w not in self._stop_words and any(map(str.isalpha, w))]

    def per_million(self, word: str) -> float:
        """Return how often a word is used in a million words.

        A hyphenated word that isn't listed gets the mean rate of its parts.
        """
        parts = [word] if word in self._rates else word.split("-")
        return 1e6 * fmean(self._rates.get(part, 0) for part in parts)

    def mean_per_million(self, words: Iterable[str]) -> float | None:
        rates = [self.per_million(word) for word in words]
        return fmean(rates) if rates else None


def _read_rates(location: str) -> dict[str, float]:
    counts: dict[str, float] = {}
    with open_text(source_file(location), None) as lines:
        for number, line in enumerate(lines, 1):
            if match := _COUNT_LINE.fullmatch(line.strip()):
                word = caseless_form(match["word"])
                counts[word] = counts.get(word, 0) + float(match["count"])
            elif line.strip() and counts:  # Lines before the first count are a header.
                raise NerpipeError(
                    f"{location}, line {number}: this is not a word and its count. Mend the line."
                )
    if not (total := sum(counts.values())):
        raise NerpipeError(f"{location}: it has no counts. Give each line a word and its count.")
    return {word: count / total for word, count in counts.items()}
