"""Renderers of the centuries, ordinals and quotations of the French and Spanish Wikipedias."""

import re

from nerpipe.sources.wiki.wikitext.templates.call import Call, Renderer

_NUMERAL = re.compile(r"[IVXLC]+|\d\d?", re.IGNORECASE)
# Each number has a template of its own, such as {{XXe siècle}}, {{1er}}, {{2e}}, or {{XIV}} for a
# king.
_NUMBERED_NAME = re.compile(r"(?P<number>[ivx]+|\d+)(?P<rest>(?:er|re|e)(?: siècle)?)?")


def century(call: Call) -> str:
    if not _NUMERAL.fullmatch(call[1]):
        return ""
    if call.name == "siglo":
        word = "siglo " if call[3] == "s" else "Siglo " if call[3] == "S" else ""
        return word + call[1].upper() + {"a": " a. C.", "d": " d. C."}.get(call[2], "")
    return _ordinal(call[1]) if "mini" in call.name else f"{_ordinal(call[1])} siècle{_era(call)}"


def centuries(call: Call) -> str:
    """Render a pair or a range of centuries, as in `{{s2-|XVI|XVII}}` and `{{sp-|XVI|au|XVIII}}`.

    A call without two numerals gives a space, which is what `{{sp}}` means on the English
    Wikipedia.
    """
    words = [word for word in call.unnamed if word not in ("e", "er")]
    numerals = [_ordinal(word) for word in words if _NUMERAL.fullmatch(word)]
    if len(numerals) != 2:
        return "&#32;"
    is_pair = "2" in call.name
    link, plural = ("et", "s") if is_pair else (words[1], "s" * (words[-1] == "s"))
    return f"{numerals[0]} {link} {numerals[1]} siècle{plural}{_era(call)}"


def quoted_words(call: Call) -> str:
    """Render the French `{{citation}}`, which is a quotation.

    On the English Wikipedia that template is a reference with only named arguments, and it gives no
    text here.
    """
    words = call[2] if call.name.endswith("étrangère") else call[1]
    return f"« {words} »" if words and not call["title"] else ""


def named_by_numeral(name: str) -> Renderer | None:
    # On most wikis {{v}}, {{x}} and {{vi}} are not numerals, so they count only with a suffix.
    match = _NUMBERED_NAME.fullmatch(name)
    if not match or not (match["rest"] or (name.isalpha() and len(name) > 1 and name != "vi")):
        return None
    return lambda call: " ".join([match["number"].upper() + (match["rest"] or ""), *call.unnamed])


def _ordinal(numeral: str) -> str:
    return numeral.upper() + ("er" if numeral in ("I", "i", "1") else "e")


def _era(call: Call) -> str:
    return " av. J.-C." if call.name.startswith("-") else ""
