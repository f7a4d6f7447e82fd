import pytest

from tests.pipeline.harness import Project
from tests.terms.subjects import SUBJECTS, subject_examples
from tests.toy import write_examples


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def annotated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    return {s: write_examples(folder / f"{s}.jsonl", subject_examples(s)) for s in SUBJECTS}


@pytest.fixture(scope="session")
def terms_model(tmp_path_factory, annotated):
    """The real preset and encoder, on every subject but the sea."""
    folder = tmp_path_factory.mktemp("terms")
    (folder / "small.toml").write_text("[training]\nbatch_tokens = 128\nepochs = 3\n")
    data = [file for subject, file in annotated.items() if subject != "sea"]
    project, out = Project(folder), folder / "model"
    project.do("titles", project.write("titles.txt", "Sourdough\nBalance wheel\nKeel\nMorning\n"))
    project.do(
        "train",
        "--preset",
        "terms",
        "--config",
        folder / "small.toml",
        "--train",
        *data,
        "--out",
        out,
    )
    return out
