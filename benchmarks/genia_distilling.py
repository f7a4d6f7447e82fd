"""`nerpipe distil` from `accurate` into `fast`: `python -m benchmarks.genia_distilling DATA`."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.corpora import write_texts
from benchmarks.genia import Genia
from benchmarks.tables import percent, print_table
from benchmarks.trials import Trial, common_options
from nerpipe import api
from nerpipe.examples.reading import read_examples
from nerpipe.models.folder import DESCRIPTION

_BIOLOGY = re.compile(r"\b(genes?|proteins?|cells?|receptors?|enzymes?|DNA|RNA)\b")
_LEAST_BIOLOGY = 0.01


def biomedical_texts(data: Path) -> Iterator[str]:
    """Yield GENIA's training abstracts, ACTER's on heart failure, and Wikipedia's biology."""
    sentences = read_examples([str(data / "genia/train.text.jsonl.gz")])
    for _, abstract in groupby(sentences, lambda example: example.doc):
        yield " ".join(example.text for example in abstract)
    for file in sorted(data.glob("acter/en/htfl/annotated/texts/*.txt")):
        yield file.read_text("utf-8")
    with gzip.open(data / "wikipedia/enwiki-2022-articles.jsonl.gz") as articles:
        for text in (json.loads(line)["text"] for line in articles):
            if len(_BIOLOGY.findall(text)) > _LEAST_BIOLOGY * len(text.split()):
                yield text


def distil(genia: Genia, teacher: Path, student: Path) -> None:
    data, workspace = genia.options.data, genia.work / "workspace"
    write_texts(texts := genia.work / "biomedical.jsonl", biomedical_texts(data))
    api.ingest("biomedical", texts, workspace=workspace)
    api.distil(
        teacher,
        "biomedical",
        student,
        dev=data / "genia/dev.text.jsonl.gz",
        epochs=12,
        device=genia.options.device,
        workers=genia.options.threads,
        workspace=workspace,
    )


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument(
        "--teacher",
        default="accurate-smoothed-text",
        help="a model that `benchmarks.genia` has trained",
    )
    options = parser.parse_args()
    genia = Genia(options)
    teacher, student = genia.work / options.teacher, genia.work / f"student-of-{options.teacher}"
    if not (teacher / DESCRIPTION).exists():
        parser.error(
            f"Train the teacher first: benchmarks.genia DATA presets --rows {teacher.name}"
        )
    if not (student / DESCRIPTION).exists():
        distil(genia, teacher, student)

    trials = [Trial(teacher.name, "accurate"), Trial(student.name, "fast")]
    for seed in range(3):
        changes = {"start_from": str(student), "training": {"seed": seed}}
        trials.append(Trial(f"{student.name}-then-gold-seed{seed}", "fast", changes))
    rows = []
    for trial in trials:
        if outcome := genia.run(trial, "text"):
            model, whole, _ = outcome
            scores = map(percent, (whole.overall.f1, model.facts["micro_f1"]))
            rows.append([trial.name, model.size, *scores])
    print_table(["Model", "Size", "F1", "Validation"], rows)


if __name__ == "__main__":
    main()
