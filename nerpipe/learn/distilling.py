"""Distil a slow model, the teacher, into a fast one, the student.

This module chooses the text, has the teacher label it, and compares the two models.
"""

import logging
import re
import time
from dataclasses import dataclass, replace
from typing import Any

import torch

from nerpipe.errors import NerpipeError
from nerpipe.examples.example import Example
from nerpipe.examples.jsonl import example_line, writing_examples
from nerpipe.examples.reading import read_examples
from nerpipe.extract.finders import ModelSource
from nerpipe.finders.kinds import load_finder, locate_model
from nerpipe.labelling.selection import sentences_by_worth
from nerpipe.learn.teaching import teach
from nerpipe.learn.texts import corpus_texts
from nerpipe.models.devices import gpu_count
from nerpipe.models.folder import ModelFolder, find_model
from nerpipe.scoring.names import find_names, score_names
from nerpipe.storage.workspace import Workspace
from nerpipe.text.forms import stable_hash
from nerpipe.text.names import type_of
from nerpipe.text.sentences import sentence_starts
from nerpipe.text.texts import Finder, grouped_by_size
from nerpipe.training.train import check_out

log = logging.getLogger(__name__)
_POOL_WORDS = 10_000_000
"""Sentences are chosen from a sample of each corpus, of this many words.

The sample is larger if more words are asked for, and a smaller corpus is used whole.
"""
_HELD_OUT_DOCUMENTS, _HELD_OUT_CHARS = 50, 4000
_LEAST_DOCUMENTS = 10
_TIMED_CHARS = 20_000
# With little text a student needs more passes over it.
_WORDS_TO_READ, _LEAST_EPOCHS, _MOST_EPOCHS = 3_000_000, 1, 20


@dataclass(frozen=True, kw_only=True)
class Plan:
    teacher: ModelFolder
    corpora: list[str]
    language: str
    labels: list[str]
    """The teacher's labels that the student learns."""
    preset: str
    out: str

    def examples(self, part: str) -> str:
        return f"{self.out}.examples/{part}.jsonl.gz"

    def changes(self, n_words: int) -> dict[str, Any]:
        """Return the changes to make to the preset. The user's own changes override them."""
        epochs = min(max(_WORDS_TO_READ // max(n_words, 1), _LEAST_EPOCHS), _MOST_EPOCHS)
        credit = f"The labels are model-labelled, by {self.teacher.id}, with `nerpipe distil`."
        changes: dict[str, Any] = {"training": {"epochs": epochs}, "card": {"credits": [credit]}}
        if self.preset == "names" and self.language != "en":  # The bundled vectors are English.
            pieces = str(self.teacher.path) if self.teacher.kind == "huggingface" else ""
            changes["encoder"] = {"words": "", "pieces": pieces}
        return changes


def plan_distilling(
    workspace: Workspace,
    teacher: str,
    corpora: list[str],
    out: str,
    labels: list[str],
    preset: str | None,
) -> Plan:
    """Check the request and make a plan, so that any refusal comes before the slow steps."""
    if not corpora:
        raise NerpipeError("Name a corpus for the teacher to label.")
    names = [workspace.known_corpus(name).name for name in dict.fromkeys(corpora)]
    languages = sorted({workspace.corpora()[name].language for name in names})
    if len(languages) > 1:
        raise NerpipeError(f"Distil from corpora of one language at a time, not {languages}.")
    out, folder = check_out(out), locate_model(teacher)
    if folder.has_ranker:
        raise NerpipeError(f"{teacher}: a terms model ranks a whole corpus, so it can't teach.")
    if folder.kind == "nerpipe" and str(folder.path) == out:
        raise NerpipeError(f"{out}: the student would replace its teacher. Give another --out.")
    known, wanted = folder.description["labels"], set(map(type_of, labels))
    if unknown := sorted(wanted - set(map(type_of, known))):
        raise NerpipeError(f"{teacher} has no label {unknown[0]!r}. It has: {', '.join(known)}.")
    load_finder(folder)
    return Plan(
        teacher=folder,
        corpora=names,
        language=languages[0],
        labels=[label for label in known if not wanted or type_of(label) in wanted],
        preset=preset or ("names" if folder.finds_names else "fast"),
        out=out,
    )


def check_examples(sources: list[str]) -> None:
    """Read one example from each source, so that a wrong path fails before hours of teaching."""
    for source in sources:
        next(read_examples([source]))


def make_examples(
    workspace: Workspace, plan: Plan, *, words: int, device: str, workers: int, with_dev: bool
) -> dict[str, int]:
    """Write the teacher's examples, and return how many words each part has."""
    parts = _choose_texts(workspace, plan, words)
    if not with_dev:
        del parts["dev"]
    texts = [example.text for examples in parts.values() for example in examples]
    teacher = ModelSource(plan.teacher, device, in_haste=True)
    workers = gpu_count(device) or workers
    found = iter(teach(workspace, teacher, texts, language=plan.language, workers=workers))
    for part, examples in parts.items():
        n_spans = 0
        with writing_examples(plan.examples(part)) as write:
            for example in examples:
                spans = [span for span in next(found) if span.label in plan.labels]
                write(example_line(replace(example, spans=spans)))
                n_spans += len(spans)
        if not n_spans:
            raise NerpipeError(
                f"{plan.teacher.id} found nothing in the {part} texts of {', '.join(plan.corpora)}. "
                "Give a teacher for this language and field, or a larger corpus."
            )
    return {part: sum(len(e.text.split()) for e in examples) for part, examples in parts.items()}


def _choose_texts(workspace: Workspace, plan: Plan, words: int) -> dict[str, list[Example]]:
    """Choose the texts of the train, dev and test parts.

    The dev and test texts are the openings of documents that are held out whole, so none of those
    documents' sentences is chosen for training.
    """
    corpora = [
        list(corpus_texts(workspace, name, max(words, _POOL_WORDS))) for name in plan.corpora
    ]
    if all(len(texts) < _LEAST_DOCUMENTS for texts in corpora):
        log.warning("With so few documents, paragraphs are held out, and agreement is flattered.")
        corpora = [[part for text in texts for part in _paragraphs(text)] for texts in corpora]
    parts: dict[str, list[Example]] = {"train": [], "dev": [], "test": []}
    for texts in corpora:
        texts.sort(key=lambda example: stable_hash(example.text))
        n_held = min(len(texts) // _LEAST_DOCUMENTS, _HELD_OUT_DOCUMENTS)
        for part in ("dev", "test"):
            parts[part] += [_opening(text, plan.language) for text in texts[:n_held]]
            del texts[:n_held]
    if not parts["test"]:
        raise NerpipeError(
            f"{', '.join(plan.corpora)}: there is too little text to hold some out. Give at least "
            f"{_LEAST_DOCUMENTS} documents, and for a good student 100,000 words or more."
        )
    for sentence in sentences_by_worth([*corpora], plan.language):
        if words <= 0:
            break
        parts["train"].append(Example(text=sentence.text, spans=[], doc=sentence.doc))
        words -= len(sentence.text.split())
    return parts


def _paragraphs(example: Example) -> list[Example]:
    return [replace(example, text=text) for text in re.split(r"\n\s*", example.text) if text]


def _opening(example: Example, language: str) -> Example:
    if len(example.text) <= _HELD_OUT_CHARS:
        return example
    *_, end = sentence_starts(example.text[:_HELD_OUT_CHARS], language)
    return replace(example, text=example.text[: end or _HELD_OUT_CHARS])


def compare_models(plan: Plan, device: str) -> dict[str, Any]:
    """Measure the student's agreement with its teacher on the held-out texts.

    The speed of each model is measured too, on one thread.
    """
    examples = list(read_examples([plan.examples("test")]))
    texts, student = [example.text for example in examples], find_model(plan.out)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        sample = next(grouped_by_size(texts, len, _TIMED_CHARS))
        teacher = load_finder(plan.teacher, device, in_haste=True)
        slow = _words_a_second(teacher, sample, plan.language)
        finder = load_finder(student, device)
        fast = _words_a_second(finder, texts, plan.language)
    finally:
        torch.set_num_threads(threads)
    agreement = score_names(examples, find_names(finder, texts, plan.language), plan.labels)
    return {
        "teacher": plan.teacher.id,
        "student": student.id,
        "held_out_words": agreement.words,
        "agreement": agreement.as_json()["micro"],
        "by_type": agreement.as_json()["by_type"],
        "teacher_words_a_second": round(slow),
        "student_words_a_second": round(fast),
        "times_faster": round(fast / slow, 1),
    }


def _words_a_second(finder: Finder, texts: list[str], language: str) -> float:
    find_names(finder, [texts[0][:200]], language)  # The first call sets things up.
    started = time.perf_counter()
    find_names(finder, texts, language)
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - started)
