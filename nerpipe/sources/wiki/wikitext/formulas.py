"""Spell a simple formula in Unicode, so that "the angle x is small" keeps its subject."""

import re
import unicodedata
from contextlib import suppress

_MAX_FORMULA_CHARS = 80
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_EXPONENT = re.compile(r"[-−+]?[0-9]+[-−+]?|[-−+]")
_TEX_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_TEX_POWER = re.compile(r"\^(?:\{([^{}]*)\}|([0-9+-]))")
_TEX_FRACTION = re.compile(r"\\[dt]?frac *\{(\\?\w+)\} *\{(\\?\w+)\}")
_TEX_SYMBOLS = {
    "times": "×", "cdot": "·", "div": "÷", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥",
    "ne": "≠", "neq": "≠", "approx": "≈", "equiv": "≡", "sim": "~", "infty": "∞", "to": "→",
    "rightarrow": "→", "in": "∈", "subset": "⊂", "subseteq": "⊆", "cup": "∪", "cap": "∩",
    "partial": "∂", "nabla": "∇", "hbar": "ħ", "aleph": "ℵ", "ell": "ℓ", "circ": "∘", "prime": "′",
    "dots": "…", "ldots": "…", "cdots": "…", "lambda": "λ", "Lambda": "Λ", "emptyset": "∅",
    "%": "%", ",": " ", ";": " ", " ": " ", "!": "", "quad": " ",
    **{name: f" {name} " for name in ("sin", "cos", "tan", "log", "ln", "exp", "min", "max")},
    **dict.fromkeys(("mathrm", "mathbf", "mathbb", "mathcal", "mathit", "mathfrak", "text"), ""),
    **dict.fromkeys(("mbox", "operatorname", "boldsymbol", "bold", "vec", "left", "right"), ""),
    **dict.fromkeys(("displaystyle", "textstyle", "scriptstyle", "rm", "bf"), ""),
}  # fmt: skip


def superscript(text: str) -> str:
    """Write an exponent in superscript characters, so that 10⁶ doesn't become 106.

    Any other text, such as the "th" of 4th, is returned unchanged.
    """
    plain = text.replace("&minus;", "−").strip()
    return plain.translate(_SUPERSCRIPTS) if _EXPONENT.fullmatch(plain) else text


def formula_text(tex: str) -> str:
    """Convert a TeX formula to plain text. Return "" if it can't be read on one line."""
    if len(tex) > _MAX_FORMULA_CHARS:
        return ""
    text = _TEX_COMMAND.sub(_symbol, _TEX_FRACTION.sub(r"\1/\2", tex.strip().rstrip("\\")))
    text = _TEX_POWER.sub(_power, text)
    if "\\" in text:
        return ""
    return " ".join(re.sub("[{}_]", "", text).split())


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    if name in _TEX_SYMBOLS:
        return _TEX_SYMBOLS[name]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {name.removeprefix('var')}")
    return command[0]


def _power(power: re.Match[str]) -> str:
    exponent = power[1] or power[2] or ""
    if _EXPONENT.fullmatch(exponent):
        return superscript(exponent)
    return f"^{exponent}" if exponent.isalnum() else f"^({exponent})"
