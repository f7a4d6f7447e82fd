"""Replace links by the words that a reader sees."""

import re
from functools import partial

from nerpipe.sources.wiki.wikitext.gaps import GAP
from nerpipe.sources.wiki.wikitext.languages import FILE_ALIASES

HIDDEN_NAMESPACES = frozenset({"file", "image", "category", *FILE_ALIASES})

_SISTER_PROJECTS = frozenset({
    "w", "wikipedia", "wikt", "wiktionary", "s", "wikisource", "q", "wikiquote", "b", "wikibooks",
    "n", "wikinews", "v", "wikiversity", "voy", "c", "commons", "m", "meta", "mw", "d", "species",
})  # fmt: skip
_LANGUAGE_CODE = re.compile(r"(?!doi|rfc|hdl)[a-z]{2,3}(?:-[a-z]+){0,2}|simple|minnan|tokipona")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[agv]|webm)\s*$", re.IGNORECASE)
_EXTERNAL_LINK = re.compile(
    r"\[(?:(?:https?:|ftps?:|irc:|gopher:|telnet:)?//|mailto:|news:)[^\s\[\]<\0]*+"
    r"((?:[^\[\]\n]++|\n(?![\n*#=])|\[\[[^\[\]\n]*+\]\]|\[(?!\w*+:?//)[^\[\]\n]*+\])*+)\]?",
    re.IGNORECASE,
)
_INNERMOST_LINK = re.compile(
    r"\[\[(?!\[)((?:[^\[\]\n]++|\[[^\[\]\n]*+\]|\[(?!\[)|\](?!\])|\n(?!=))*+)\]\]"
)
_UNPAIRED_BRACKETS = re.compile(r"\[\[(?:([^\[\]|:\n]{1,30}):[^\n]*+|[^\[\]|\n]{1,100}\|)?|\]\]")
_MAX_NESTING = 3


def replace_links(text: str, hidden_namespaces: frozenset[str]) -> str:
    text = _EXTERNAL_LINK.sub(lambda link: link[1].lstrip(" ") or GAP, text)
    shown = partial(_shown, hidden_namespaces)
    # A picture's caption may hold links, which must be replaced before the picture can be removed.
    for _ in range(_MAX_NESTING):
        text = _INNERMOST_LINK.sub(shown, text)
    if "[[" in text or "]]" in text:
        text = _UNPAIRED_BRACKETS.sub(partial(_without_brackets, hidden_namespaces), text)
    return text


def _shown(hidden_namespaces: frozenset[str], link: re.Match[str]) -> str:
    target, _, label = link[1].partition("|")
    if ":" not in target:
        return label or target.replace("_", " ").strip(" #")
    prefix, _, name = target.strip().partition(":")
    namespace = prefix.strip().lower()
    if namespace in hidden_namespaces:
        return GAP
    if namespace == "media":
        return label or GAP
    if namespace and _MEDIA_FILE.search(name):
        return GAP
    if label:
        return label
    if not namespace or namespace in _SISTER_PROJECTS:
        project, _, title = name.partition(":")
        is_prefixed = _is_other_wiki(project) or project.lower() in hidden_namespaces
        return title if title and is_prefixed else name
    # A prefix in capitals may be the start of a title, as in "CSI: Miami". It counts as another
    # wiki's code only if the link starts a line and has no space after the colon.
    is_alone = link.string[link.start() - 1] == "\n" and not name.startswith(" ")
    return GAP if _is_other_wiki(namespace if is_alone else prefix) else target


def _is_other_wiki(prefix: str) -> bool:
    return prefix in _SISTER_PROJECTS or _LANGUAGE_CODE.fullmatch(prefix) is not None


def _without_brackets(hidden_namespaces: frozenset[str], stray: re.Match[str]) -> str:
    if stray[1] is None or stray[1].strip().lower() in hidden_namespaces:
        return GAP
    return stray[0].replace("[[", "").replace("]]", "")
