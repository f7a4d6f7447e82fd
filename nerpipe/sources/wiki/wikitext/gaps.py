"""Mend the punctuation around what was dropped, and leave the rest as the author wrote it."""

import re

# These two characters are safe to use as markers, because XML can't hold them and so no page does.
GAP = "\0"
"""Stands where something was dropped."""
UNKNOWN = "\x01"
"""Stands for a figure that only the live wiki can work out, such as a price in today's money."""

_ASIDE_ON_UNKNOWN = re.compile(r"\([^()\x01]*+\x01[^()]*+\)|[$£€¥]?\x01")
_EMPTIED = re.compile(r'"(?<![^ (]")\0"|“\0”|\[ ?\0[ \0]*+\]|, (?:pronounced|IPA):? \0[ \0]*+,')
_BRACKETS_WITH_GAP = re.compile(r"\(([^()\0]*+\0[^()]*+)\)")
_SEPARATOR = re.compile(r"([;,])")
# This matches words that introduce a pronunciation or a foreign spelling, and mean nothing once
# that has been dropped.
_LABEL = re.compile(
    r"(?:\W*+(?:IPA|pronounced|pronunciation|pron|listen|locally|commonly|occasionally|sometimes"
    r"|often|also|or|and|as|see)\b)*+\W*+|[\w -]{1,30}(?::|pronunciation)\W*+",
    re.IGNORECASE,
)
_GAP_RUN = re.compile(r"(\0[\0 ]*+)")
_PUNCTUATION = re.compile(r"[,;:!?)]|\.(?![\w.])")


def close_gaps(paragraph: str) -> str:
    if UNKNOWN in paragraph:
        paragraph = _ASIDE_ON_UNKNOWN.sub(GAP, paragraph)
    if GAP not in paragraph:
        return paragraph
    paragraph = _BRACKETS_WITH_GAP.sub(_mend_brackets, _EMPTIED.sub(GAP, paragraph))
    first, *rest = _GAP_RUN.split(paragraph)
    pieces = [first]
    for gap, after in zip(rest[::2], rest[1::2], strict=True):
        before, after = _join(pieces.pop(), gap, after)
        pieces += [before, after] if after else [before]
    return "".join(pieces)


def _mend_brackets(brackets: re.Match[str]) -> str:
    parts = _SEPARATOR.split(f";{brackets[1]}")
    kept = "".join(
        separator + part
        for separator, part in zip(parts[1::2], parts[2::2], strict=True)
        if GAP not in part or not _LABEL.fullmatch(part.strip(" \0"))
    )
    content = kept.strip(" \0;,")
    return f"({content})" if content else GAP


def _join(before: str, gap: str, after: str) -> tuple[str, str]:
    """Return the text before and after a gap, with the spaces and punctuation between mended."""
    trimmed = before.rstrip(" ")
    is_punctuation = _PUNCTUATION.match(after) is not None
    if not trimmed or trimmed.endswith("("):
        return trimmed, after[1:].lstrip(" ") if is_punctuation and after[0] != ")" else after
    if not is_punctuation:
        return trimmed + " " if " " in gap else before, after
    if trimmed.endswith(":") and after[0] == ",":
        return trimmed, after[1:]
    if trimmed.endswith((",", ";", ":")):
        return trimmed[:-1], after
    # A lone comma between two dropped references only separated them, so it is dropped too.
    if trimmed.endswith(".") and (after[0] == "." or after.rstrip(" ") == ","):
        return trimmed, after[1:]
    return trimmed, after
