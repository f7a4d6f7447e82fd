"""Imports point one way: serve → flows → tasks → API → library."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imports_by_file():
    """Every import of every source file, those inside functions too."""
    found = {}
    for folder in ("nerpipe", "flows", "tasks"):
        for file in (ROOT / folder).rglob("*.py"):
            names = found[file.relative_to(ROOT).as_posix()] = set()
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    names.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    assert not node.level, f"{file} has a relative import, which is not checked."
                    names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return found


@pytest.mark.parametrize(
    ("packages", "allowed"),
    [
        (["prefect", "nerpipe.tasks"], ("flows/", "tasks/", "nerpipe/serving/")),
        (["nerpipe.api"], ("tasks/", "nerpipe/api/", "nerpipe/cli/", "nerpipe/explorer/")),
        (["nerpipe.serving"], ("nerpipe/serving/", "nerpipe/cli/serve_command.py")),
        (["dask", "distributed"], ("nerpipe/cluster.py",)),
    ],
    ids=["prefect", "api", "serving", "dask"],
)
def test_only_some_files_may_import(packages, allowed):
    prefixes = tuple(f"{package}." for package in packages)
    importers = {
        file
        for file, names in imports_by_file().items()
        if any(f"{name}.".startswith(prefixes) for name in names)
    }
    assert importers
    assert {file for file in importers if not file.startswith(allowed)} == set()


def test_flows_reach_the_library_only_through_tasks():
    used = {
        name.split(".")[1]
        for file, names in imports_by_file().items()
        for name in names
        if file.startswith("flows/") and name.startswith("nerpipe.")
    }
    assert used == {"tasks"}


def test_commands_and_tasks_reach_the_stages_only_through_the_api():
    stages = tuple(f"nerpipe.{name}." for name in ("ingest", "extract", "publish", "learn", "runs"))
    for file, names in imports_by_file().items():
        if file.startswith(("tasks/", "nerpipe/cli/")):
            assert not [name for name in names if name.startswith(stages)], file


def test_no_package_imports_one_that_imports_it():
    needs = defaultdict(set)
    for file, names in imports_by_file().items():
        package = file.removeprefix("nerpipe/").removesuffix(".py").partition("/")[0]
        needs[package] |= {name.split(".")[1] for name in names if name.startswith("nerpipe.")}
        needs[package].discard(package)
    assert needs["files"] == {"errors", "progress"}
    TopologicalSorter(needs).prepare()  # It raises an error that lists the cycle.


def loaded_by(code):
    script = f"import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules))\n{code}"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_model_code_loads_on_a_bare_gpu_machine():
    modules = [
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for folder in ("labelling", "models", "training", "scoring")
        for file in (ROOT / "nerpipe" / folder).rglob("*.py")
    ]
    loaded = loaded_by(f"import {', '.join(modules)}")
    assert "torch" in loaded
    assert loaded & {"prefect", "dask", "distributed", "duckdb", "stanza"} == set()


def test_help_loads_nothing_slow():
    loaded = loaded_by("from nerpipe.cli.main import main; main(['--help'])")
    assert "nerpipe.cli.serve_command" in loaded
    assert loaded & {"torch", "prefect", "dask", "distributed", "duckdb", "stanza"} == set()


def test_serve_can_turn_telemetry_off_before_prefect_loads():
    assert "prefect" not in loaded_by("import nerpipe.serving.serve")
