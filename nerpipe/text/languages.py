"""Tell when a text is plainly not in its stated language, by its commonest short words."""

import re
from collections import Counter

_COMMONEST = {
    "en": "the of and to is that for with was are it by this from",
    "fr": "le les des et du est une dans pour qui sur au pas sont",
    "de": "der die und das ist mit von nicht den ein eine zu auf für",
    "es": "el los las y del por con una para es se al como más",
    "nl": "het een van en is dat op met voor zijn niet te aan wordt",
    "it": "il di che per della è non gli nel sono dei delle alla anche",
    "pt": "do da não uma com os em dos das ao é são pelo também",
    "pl": "w i się na nie z że jest do od przez oraz dla jak",
    "sv": "och att är som för på av med det inte har till ett om",
    "ru": "и в не на что с по из это как для от был или",
}
_FEWEST_WORDS = 200
_USUAL_SHARE = 0.08  # About a fifth of the words of running text are in its language's list.


def other_language(text: str, stated: str) -> str | None:
    """Return the language that the text seems to be in, or None if the stated one is plausible."""
    words = Counter(re.findall(r"[^\W\d_]+", text.lower()))
    if stated not in _COMMONEST or words.total() < _FEWEST_WORDS:
        return None
    hits = {
        code: sum(words[word] for word in listed.split()) for code, listed in _COMMONEST.items()
    }
    best = max(hits, key=hits.__getitem__)
    is_plain = hits[best] >= _USUAL_SHARE * words.total() and hits[best] >= 2.5 * hits[stated]
    return best if is_plain else None
