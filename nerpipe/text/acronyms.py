"""Whether a word in capitals is an acronym, by its spelling alone.

Normal forms depend on this, and concept ids on them, so a change here breaks users' stored ids.
"""

import re

# This matches a short word that can be pronounced in a western European language. It lists the
# consonants that such a word may start and end with.
_WORD = re.compile(
    r"(?:[BCFGPSKV]L|[BCDFGKPTVW]R|S?[CPT]H?R?|[SWRGKZD]H|S[CKMNPQWTJ]|[DTZ]W|[GK]N|PS|PF|[^AEIOUY])?"
    r"[AEIOUY]+(?:[^AEIOUY]{1,2}[AEIOUY]+)?"
    r"(?:[LRWH]?[^AEIOUY]|N[CDGKTZ]|M[BP]|S[HKPT]|[CGPT]H|[CFPX]T|CK|GN|TZ|(?P<twice>.)(?P=twice)"
    r"|[CG]HT|[NRT]CH)?S?"
)
# These common acronyms can be pronounced as words, so the pattern above can't tell them apart.
_SAYABLE = """
    ACLU AI AIDS AOC AP API CEO CIA DEA DOD DOJ EEA EPA ESA EU FAA FAO FEMA FIFA GOP HIV IAEA ICU IEA
    II III ILO IOC IP IPO IRA IRS ISIL ISIS ISO IV IX NASA NATO NIH NOAA ONU OPEC OTAN SEC UAE UE UEFA
    UK UN US USA UV VI VII VIII XI XII
"""
_SHORT_FORMS = "DR FT JR LT LTD MR MRS MS MT SGT SR ST VS"
_ACRONYMS, _ABBREVIATIONS = frozenset(_SAYABLE.split()), frozenset(_SHORT_FORMS.split())
_DOTTED = re.compile(r"(?:[A-Z]\.){2,6}|[A-Z]{1,3}&[A-Z]{1,3}")
_SHORT = re.compile(r"[A-Z]{2,4}")


def reads_as_acronym(word: str) -> bool:
    """Return true for "GDP", "FBI", "U.S." and "NATO", and false for "NEW", "YORK" and "ST"."""
    if word in _ACRONYMS or _DOTTED.fullmatch(word):
        return True
    return bool(_SHORT.fullmatch(word)) and word not in _ABBREVIATIONS and not _WORD.fullmatch(word)
