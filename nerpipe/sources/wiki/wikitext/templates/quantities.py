"""Renderers of numbers, measures and formulas. A measure is given as written, not converted."""

import re

from nerpipe.sources.wiki.wikitext.formulas import superscript
from nerpipe.sources.wiki.wikitext.templates.call import Call, Renderer

_NUMBER = re.compile(r"[-−+]?[.,]?\d[\d.,+/e-]*")
_RANGE_WORDS = {
    "-": "–", "–": "–", "&ndash;": "–", "to": " to ", "to(-)": " to ", "and": " and ",
    "and(-)": " and ", "&": " and ", "or": " or ", "by": " by ", "x": " × ", "×": " × ", "*": "×",
    "+/-": " ± ", "±": " ± ", "+": " + ", ",": ", ", ", and": ", and ", ", or": ", or ",
}  # fmt: skip
_UNIT_SYMBOLS = {
    "C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "sqmi": "sq mi", "sqft": "sq ft",
    "sqyd": "sq yd", "sqkm": "km²", "sqm": "m²", "cuft": "cu ft", "cuin": "cu in", "cuyd": "cu yd",
    "cumi": "cu mi", "cuft/s": "cu ft/s", "kmh": "km/h", "kph": "km/h", "kn": "knots", "um": "μm",
    "acre": "acres", "oilbbl": "barrels", "oilbbl/d": "barrels per day", "USgal": "US gallons",
    "Moilbbl": "million barrels", "Moilbbl/d": "million barrels per day", "LT": "long tons",
    "Goilbbl": "billion barrels", "koilbbl/d": "thousand barrels per day", "ST": "short tons",
    "impgal": "imperial gallons", "Tcuft": "trillion cu ft", "MT": "t", "PD/sqmi": "per sq mi",
    "PD/km2": "per km²", "PD/sqkm": "per km²", "/km2": "per km²", "/sqmi": "per sq mi",
}  # fmt: skip
_MULTIPLES = {"e3": "thousand ", "e6": "million ", "e9": "billion ", "e12": "trillion "}
_POWER_OF_LENGTH = re.compile(r"(?:(?<=m)|(?<=ft)|(?<=mi)|(?<=in)|(?<=/s))[23]\b")


def convert(call: Call) -> str:
    """`{{convert|5|to|6|km|mi}}` is "5 to 6 km", and `{{convert|6|ft|2|in|m}}` "6 ft 2 in"."""
    values = call.unnamed
    if not values:
        return ""
    pieces, index = [group_digits(values[0])], 1
    while index + 1 < len(values) and values[index] in _RANGE_WORDS:
        pieces += [_RANGE_WORDS[values[index]], group_digits(values[index + 1])]
        index += 2
    if index < len(values):
        pieces += [" ", _unit(values[index])]
    while index + 2 < len(values) and _is_measure(values[index + 1], values[index + 2]):
        pieces += [" ", values[index + 1], " ", _unit(values[index + 2])]
        index += 2
    return "".join(pieces)


def _is_measure(number: str, unit: str) -> bool:
    return bool(_NUMBER.fullmatch(number)) and not _NUMBER.fullmatch(unit)


def _unit(code: str) -> str:
    multiple = next((prefix for prefix in _MULTIPLES if code.startswith(prefix)), "")
    code = code.removeprefix(multiple)
    symbol = _UNIT_SYMBOLS.get(code) or _POWER_OF_LENGTH.sub(lambda n: superscript(n[0]), code)
    return _MULTIPLES.get(multiple, "") + symbol


def group_digits(number: str) -> str:
    """Put commas between the thousands of a number with five digits or more.

    A number with four digits needs no comma, and it may be a year.
    """
    whole, point, decimals = number.partition(".")
    if whole.isdecimal() and 4 < len(whole) < 30:
        return f"{int(whole):,}{point}{decimals}"
    return number


def height(call: Call) -> str:
    return " ".join(f"{call[unit]} {unit}" for unit in ("m", "cm", "ft", "in") if call[unit])


def value(call: Call) -> str:
    text = call[1]
    if call[2].startswith("("):
        text += call[2]
    elif call[2] and not call[3]:
        text += f"±{call[2]}"
    if call["e"]:
        text += ("×" if text else "") + "10" + superscript(call["e"])
    if unit := call.first("u", "ul"):
        text += unit if unit == "%" else f" {_unit(unit)}"
    if per := call.first("up", "upl"):
        text += f"/{_unit(per)}"
    return call["p"] + text + call["s"]


def fraction(call: Call) -> str:
    match call.unnamed:
        case [denominator]:
            return f"1/{denominator}"
        case [numerator, denominator]:
            return f"{numerator}/{denominator}"
        case [whole, numerator, denominator, *_]:
            return f"{whole} {numerator}/{denominator}"
    return "/"


def money(sign: str) -> Renderer:
    return lambda call: sign + group_digits(call[1])


def currency(call: Call) -> str:
    return f"{group_digits(call.first(1, 'amount'))} {call.first(2, 'code') or 'USD'}"


def percentage(call: Call) -> str:
    try:
        share = float(call[1].replace(",", "")) / float(call[2].replace(",", "") or 100)
    except (ValueError, ZeroDivisionError):
        return ""
    return f"{share:.{call[3] if call[3] in ('1', '2', '3') else 0}%}"


def density(call: Call) -> str:
    try:
        per_area = float(call[1].replace(",", "")) / float(call[2].replace(",", ""))
    except (ValueError, ZeroDivisionError):
        return ""
    return f"{per_area:,.1f} per {_unit(call[3])}"


def coordinates(call: Call) -> str:
    if call["display"] in ("title", "t"):
        return ""
    values = [value for value in call.unnamed if ":" not in value]
    if len(values) == 2:
        return ", ".join(values)
    pieces, marks = [], iter("°′″")
    for part in values:
        if part in ("N", "S", "E", "W"):
            pieces.append(f"{part} ")
            marks = iter("°′″")
        else:
            pieces.append(part + next(marks, ""))
    return "".join(pieces).strip()
