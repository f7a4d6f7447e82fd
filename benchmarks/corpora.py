"""Corpora of any size and shape, made from real articles."""

import bz2
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.costs import NEWS
from nerpipe.text.forms import stable_hash

_WORD = re.compile(r"([A-Za-z]{4,})")
_RARE_USES = 5


def read_articles(data: Path) -> list[dict]:
    with gzip.open(data / NEWS) as lines:
        articles = list(map(json.loads, lines))
    for article in articles:
        article["text"] = article.pop("content")
    return articles


def write_texts(file: Path, texts: Iterable[str]) -> int:
    """Returns the number of words."""
    words = 0
    with file.open("w") as stream:
        for text in texts:
            stream.write(json.dumps({"text": text}) + "\n")
            words += len(text.split())
    return words


def growing_copies(articles: list[dict], copies: int) -> Iterator[dict]:
    """Each later copy respells half of the rare words its own way, so vocabulary never levels off.

    Its paragraphs are shuffled too, and it has its own ids, so no document is a duplicate.
    """
    split = [_WORD.split(article["text"]) for article in articles]
    uses = Counter(word for parts in split for word in parts[1::2])
    rare = [word for word, count in uses.items() if count <= _RARE_USES]
    yield from articles
    for copy in range(1, copies):
        ending, chance = "aeiou"[copy % 5] + "klmnprst"[copy // 5 % 8], random.Random(copy)
        respelt = {word: word + ending for word in rare if stable_hash(f"{copy}{word}") % 2}
        for article, parts in zip(articles, split, strict=True):
            paragraphs = "".join(map(respelt.get, parts, parts)).split("\n")
            chance.shuffle(paragraphs)
            names = {key: f"{article[key]}-{copy}" for key in ("id", "url") if key in article}
            yield article | names | {"text": "\n".join([*paragraphs, f"Copy {copy}."])}


def modernise(dump: Path, out: Path) -> None:
    """WikiExtractor finds no article without <ns> and <redirect>, which the 2006 dump lacks."""
    xml = bz2.decompress(dump.read_bytes()).decode()
    namespaces = {name: key for key, name in re.findall(r'<namespace key="(.+?)">(.+?)<', xml)}
    header, *pages = xml.split("<page>")
    for number, page in enumerate(pages):
        prefix = re.search(r"<title>([^:<]*):", page)
        added = f"\n    <ns>{namespaces.get(prefix[1], 0) if prefix else 0}</ns>"
        if target := re.search(r'preserve">#REDIRECT:? *\[\[([^]"\n]+)', page, re.IGNORECASE):
            added += f'\n    <redirect title="{target[1]}" />'
        pages[number] = page.replace("</title>", f"</title>{added}", 1)
    out.write_bytes(bz2.compress("<page>".join([header, *pages]).encode()))


def one_liners(articles: list[dict], count: int) -> Iterator[str]:
    words = [word for article in articles for word in article["text"].split()]
    for number in range(count):
        start = 8 * number % len(words)
        yield f"{number}: {' '.join(words[start : start + 8])}"
