"""Write a brief as Markdown, HTML or JSON.

The HTML is made from the Markdown, so the two always say the same.
"""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import write_whole
from nerpipe.glossary.cells import printable

_FORMATS = {".md": "markdown", ".html": "html", ".htm": "html", ".json": "json"}
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#!]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_MOST_OUTLETS, _LONGEST_SENTENCE = 20, 500
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }}
body {{ max-width: 46rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }}
blockquote {{ margin: 0.25rem 0 1rem; padding-left: 0.75rem; border-left: 3px solid #8888; }}
li > p, blockquote > p {{ margin: 0; }}
th, td {{ padding: 0.1rem 1.5rem 0.1rem 0; text-align: left; }}
</style>
{body}</html>
"""


def write_brief(file: Path, brief: dict[str, Any]) -> None:
    if file.suffix.lower() not in _FORMATS or file.is_dir():
        raise NerpipeError(f"{file}: name a file that ends in .md, .html or .json.")
    write_whole(file, render_brief(brief, _FORMATS[file.suffix.lower()]).encode())


def render_brief(brief: dict[str, Any], format: str) -> str:
    if format == "json":
        return json.dumps(brief, indent=2, ensure_ascii=False) + "\n"
    markdown = "\n\n".join(_blocks(brief)) + "\n"
    if format == "markdown":
        return markdown
    from markdown_it import MarkdownIt

    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    return _PAGE.format(title=html.escape(f"{brief['corpus']}, run {brief['run_id']}"), body=body)


def _blocks(brief: dict[str, Any]) -> Iterator[str]:
    yield f"# What run {brief['run_id']} brought to {_text(brief['corpus'])}"
    yield _summary(brief)
    if brief["failed"]:
        yield "## Failed"
        yield "\n".join(f"- {_text(error)}" for error in brief["failed"])
    if brief["silent"]:
        yield "## Fallen silent"
        yield "\n".join(
            f"- The {one['kind']} {_text(one['name'])} has brought nothing since run {one['last_run']}."
            for one in brief["silent"]
        )
    if brief["watched"]:
        yield "## Watch list"
        yield "\n".join(map(_item, brief["watched"]))
    for title, key in (("New", "new"), (f"Rising, {_days(brief)}", "rising")):
        if brief[key]:
            yield f"## {title}"
            yield "\n".join(map(_item, brief[key]))
    if any(one["outlet"] for one in brief["outlets"]):
        yield "## Documents by outlet"
        yield _outlets(brief["outlets"])


def _summary(brief: dict[str, Any]) -> str:
    started = brief["started_at"].replace("T", " at ")[:-3]
    outcome = {"complete": "was complete", "failed": "failed in part"}.get(brief["status"])
    sentences = [
        f"It started on {started} UTC, and {outcome or 'has not finished'}.",
        f"It brought {_count(brief['documents'], 'new or changed document')}.",
    ]
    if brief["rejected"]:
        sentences.append(
            f"It rejected {_count(brief['rejected'], 'record')}: see the table `rejects`."
        )
    if not brief["documents"] and brief["last_productive_run"]:
        sentences.append(f"The last that brought any was run {brief['last_productive_run']}.")
    return " ".join(sentences)


def _days(brief: dict[str, Any]) -> str:
    first, last = brief["first_day"], brief["last_day"]
    return f"on {first}" if first == last else f"from {first} to {last}"


def _item(item: dict[str, Any]) -> str:
    kind = f" ({_text(item['type'])})" if item.get("type") else ""
    line = f"- **{_text(item['term'])}**{kind}: {_count(item['doc_freq'], 'document')}"
    if "expected" in item:
        line += f", where {item['expected']:.1f} were to be expected"
    if not item["sentence"]:
        return line
    sentence = item["sentence"]
    if len(sentence) > _LONGEST_SENTENCE:
        sentence = sentence[:_LONGEST_SENTENCE] + "…"
    title = _text(item["title"] or item["url"] or f"document {item['doc_id']}")
    if item["url"] and re.match(r"(?i)https?://", item["url"]):
        title = f"[{title}]({quote(item['url'], safe=':/?#=&%+@,;~')})"
    source = ", ".join(filter(None, [title, _text(item["outlet"] or ""), item["published"]]))
    return f"{line}\n  > {_text(sentence)}\n  >\n  > — {source}"


def _outlets(outlets: list[dict[str, Any]]) -> str:
    rows = [(_text(one["outlet"] or "unknown"), one["documents"]) for one in outlets]
    if others := rows[_MOST_OUTLETS:]:
        rows[_MOST_OUTLETS:] = [(_count(len(others), "other"), sum(count for _, count in others))]
    lines = (f"| {name} | {count:,} |" for name, count in rows)
    return "\n".join(["| Outlet | Documents |", "|---|--:|", *lines])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}" if number else f"no {noun}s"


def _text(text: str) -> str:
    """Put text on one line and escape it, so that Markdown doesn't read it as markup."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text)))
