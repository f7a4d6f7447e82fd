import json
import zipfile

import pytest

from tests.prefect_flows.installing import ROOT, build_wheel, copy_source, install, run


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


def packaged_files():
    """Every file of the four source folders, under the name that it has once installed."""
    for folder in ("nerpipe", "flows", "tasks", "sql"):
        for file in (ROOT / folder).rglob("*"):
            name = file.relative_to(ROOT).as_posix()
            if file.is_file() and "__pycache__" not in name and not file.name.startswith("."):
                yield name if folder == "nerpipe" else f"nerpipe/{name}"


def test_the_wheel_has_every_source_file_in_one_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
        deployments = archive.read("nerpipe/flows/deployment.yaml")

    assert names == set(packaged_files()), "Check the lists of packages in pyproject.toml."
    assert names >= {
        "nerpipe/bundled/concepts-en/weights.safetensors",
        "nerpipe/bundled/tagger-en/weights.safetensors",
        "nerpipe/bundled/tagger-fr/weights.safetensors",
        "nerpipe/pages/templates/heads/subject.html",
        "nerpipe/pages/static/site.js",
        "nerpipe/sql/schema/mentions.sql",
        "nerpipe/training/presets/concepts.toml",
    }
    assert deployments == (ROOT / "deployment.yaml").read_bytes()


def git_url(folder):
    copy_source(folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@localhost"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add nerpipe"]):
        run(*git, *arguments, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installation_runs_the_main_job_offline(origin, wheel, tmp_path):
    requirement = wheel if origin == "wheel" else git_url(tmp_path / "repository")
    installation = install(requirement, tmp_path / "venv")
    project = tmp_path / "project"
    for own_package in ("flows", "tasks", "sql"):
        (project / own_package).mkdir(parents=True)
        (project / own_package / "__init__.py").write_text("raise SystemExit('not nerpipe')")
    (project / "news.txt").write_text("The government will build a school and a hospital.")

    def nerpipe(*arguments):
        program = installation.program("nerpipe")
        settings = {"PYTHONPATH": str(project), "NERPIPE_WORKSPACE": "workspace"}
        return run(program, *arguments, cwd=project, **settings)

    nerpipe("run", "news.txt", "--corpus", "news")

    rows = json.loads(nerpipe("sql", "SELECT concept FROM concepts", "--format", "json"))
    assert {row["concept"] for row in rows} & {"government", "school", "hospital"}
    assert installation.hosts_contacted() == set()
