"""Mark texts with a model, and write them out to be corrected and trained on."""

import logging
from dataclasses import replace
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example, Span, as_raw_text
from nerpipe.examples.exporting import check_destination, export
from nerpipe.examples.reading import read_examples
from nerpipe.finders.kinds import load_finder, locate_model
from nerpipe.learn.texts import corpus_texts, source_texts
from nerpipe.models.loading import load_model
from nerpipe.scoring.names import find_names
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


def predict(
    workspace: Workspace,
    model: str,
    out: Path,
    *,
    sources: list[str],
    corpora: list[str],
    data: list[str],
    words: int | None,
    device: str,
) -> dict[str, int]:
    """Mark the texts of files, corpora and examples with a model, and write them to `out`.

    `data` names files of examples, whose own spans are dropped. With `words`, only a sample of that
    many words is taken from each corpus.
    """
    if not (sources or corpora or data):
        raise NerpipeError(
            "There is no text to mark. Name some files, or give --corpus or --examples."
        )
    if words and not corpora:
        raise NerpipeError(
            "--words takes a sample of a corpus. Give --corpus too, or leave it out."
        )
    check_destination(out)
    folder = locate_model(model)
    examples: list[Example] = [
        *(source_texts(sources) if sources else ()),
        *(example for name in corpora for example in corpus_texts(workspace, name, words)),
        *map(as_raw_text, read_examples(data)),
    ]
    texts, language = [example.text for example in examples], folder.language or "en"
    if folder.has_ranker:
        mentions = load_model(folder, device, titles=workspace.title_keys).extract(texts)
        found = [
            [Span(one.start_char, one.end_char, one.label) for one in some] for some in mentions
        ]
    else:
        found = find_names(load_finder(folder, device), texts, language)
    marked = [
        replace(e, spans=spans, is_silver=False) for e, spans in zip(examples, found, strict=True)
    ]
    export(out, marked, language)
    counts = {"texts": len(texts), "spans": sum(map(len, found))}
    log.info("Wrote {spans:,} spans in {texts:,} text(s) to {out}.".format(**counts, out=out))
    return counts
