"""Mend the punctuation around what was dropped, and leave the rest as the author wrote it."""

import re

GAP = "\0"
"""Stands where something was dropped. XML can't hold this character, so no page does."""

_BRACKETED = re.compile(r"\(([^()\0]*+\0[^()]*+)\)|\[[ \0]*+\]")
_SEPARATOR = re.compile(r"([;,])")
# What introduces a pronunciation or a foreign spelling, and means nothing without it.
_LABEL = re.compile(
    r"(?:\W*+(?:IPA|UK|US|pronounced|pronunciation|pron|listen|locally|also|or|and|as|in|see)\b)*+"
    r"\W*+|[\w -]{1,30}(?::|pronunciation)\W*+",
    re.IGNORECASE,
)
_GAP_RUN = re.compile(r"\0[\0 ]*+(?:[,;][\0 ]*\0[\0 ]*+)*+")
_EMPTY_QUOTES = re.compile(r'"(?<![^ (]")\0"|“\0”')
_ENDS_CLAUSE = ",;:.!?"


def close_gaps(paragraph: str) -> str:
    if GAP not in paragraph:
        return paragraph
    paragraph = _BRACKETED.sub(_mend_brackets, _EMPTY_QUOTES.sub(GAP, paragraph))
    pieces: list[str] = []
    end, is_spaced = 0, False
    for gap in _GAP_RUN.finditer(paragraph):
        _append(pieces, paragraph[end : gap.start()], is_spaced=is_spaced)
        end, is_spaced = gap.end(), " " in gap[0]
    _append(pieces, paragraph[end:], is_spaced=is_spaced)
    return "".join(pieces)


def _mend_brackets(brackets: re.Match[str]) -> str:
    if brackets[1] is None:
        return GAP if GAP in brackets[0] else brackets[0]
    parts = _SEPARATOR.split(f";{brackets[1]}")
    kept = "".join(
        separator + part
        for separator, part in zip(parts[1::2], parts[2::2], strict=True)
        if GAP not in part or not _LABEL.fullmatch(part.strip(" \0"))
    )
    content = kept.strip(" \0;,")
    return f"({content})" if content else GAP


def _append(pieces: list[str], after: str, *, is_spaced: bool) -> None:
    """Join the text after a gap to the text before it."""
    if not pieces:
        if after := after.lstrip(" " + _ENDS_CLAUSE if not after[1:2].isalnum() else " "):
            pieces.append(after)
        return
    if not after:
        return
    before = pieces[-1].rstrip(" ")
    is_punctuation = after[0] in _ENDS_CLAUSE + ")" and not after[1:2].isalnum()
    if is_punctuation and not after.startswith(".."):
        if before.endswith((",", ";", ":")):
            before = before[:-1]
        elif before.endswith(".") and after[0] == ".":
            after = after[1:]
        pieces[-1] = before
    elif is_spaced and not before.endswith("("):
        pieces[-1] = before + " "
    pieces.append(after)
