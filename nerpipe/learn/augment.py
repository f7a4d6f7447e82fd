"""The augment stage: write silver examples for the texts of files or corpora.

A silver example is marked automatically, here with the part-of-speech patterns of known terms.
"""

import logging
from collections import Counter
from itertools import chain
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.examples.jsonl import example_line, writing_examples
from nerpipe.examples.reading import read_examples
from nerpipe.labelling.patterns import commonest, learn_patterns, silver_examples
from nerpipe.labelling.taggers import best_tagger, load_tagger
from nerpipe.learn.texts import corpus_texts, source_texts
from nerpipe.progress import progress_bar
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


def augment(
    workspace: Workspace,
    *,
    sources: list[str],
    corpora: list[str],
    train: list[str],
    out: str,
    patterns: int = 6,
    share: float = 0.5,
    seed: int = 0,
    language: str = "en",
    tagger: str | None = None,
    stanza_dir: str | None = None,
) -> dict[str, Any]:
    if not (sources or corpora):
        raise NerpipeError("There is no text to mark. Name some files, or give --corpus.")
    if not 0 < share <= 1 or patterns < 1:
        raise NerpipeError("Give --share a number above 0 and up to 1, and --patterns 1 or more.")
    for name in corpora:
        workspace.known_corpus(name)
    with writing_examples(out) as write:
        examples = [example for example in read_examples(train) if not example.is_silver]
        labels = Counter(span.label for example in examples for span in example.spans)
        if not labels:
            raise NerpipeError(f"{', '.join(train)}: it has no terms. Give --train annotated data.")
        tagger = tagger or best_tagger(language, stanza_dir)
        tag = load_tagger(tagger, language, stanza_dir)
        learnt = learn_patterns(examples, language, tag, patterns)
        texts = chain(
            source_texts(sources) if sources else (),
            *(corpus_texts(workspace, name) for name in corpora),
        )
        label = commonest(labels, 1)[0]
        counts = {"documents": 0, "words": 0, "spans": 0}
        with progress_bar("Marking", unit="documents") as bar:
            for example in silver_examples(
                texts, [*learnt], language=language, tagger=tag, label=label, share=share, seed=seed
            ):
                write(example_line(example))
                counts["documents"] += 1
                counts["words"] += len(example.text.split())
                counts["spans"] += len(example.spans)
                bar.update()
    log.info(
        "Marked {spans:,} spans in {documents:,} document(s) of {words:,} words, with the tagger "
        "{tagger}.".format(**counts, tagger=tagger)
    )
    return counts | {"tagger": tagger, "patterns": learnt}
