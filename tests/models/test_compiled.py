"""The ONNX graphs against the torch networks that they repeat."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from nerpipe.models.compiled.network import CompiledNetwork
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model

SAMPLE = Path(__file__).parents[2] / "examples/invented-news.jsonl"
TEXTS = [json.loads(line)["text"] for line in SAMPLE.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", ["concepts-en", "names-en", "tagger-en"])
def test_a_bundled_model_finds_what_torch_does(name):
    compiled, exact = (load_model(find_model(name), full_precision=f) for f in (False, True))
    assert isinstance(compiled.network, CompiledNetwork)
    # The last text is one sentence that needs several windows.
    texts = [*TEXTS, "", " ".join(TEXTS[:5]).replace(".", ",")]
    ours, theirs = (
        {
            (number, m.start_char, m.end_char, m.label): m.score
            for number, mentions in enumerate(model.extract(texts))
            for m in mentions
        }
        for model in (compiled, exact)
    )
    shared = ours.keys() & theirs.keys()
    assert len(shared) > 0.98 * max(len(ours), len(theirs)) > 20
    assert sum(abs(ours[key] - theirs[key]) for key in shared) / len(shared) < 0.01


def test_a_run_needs_no_torch_and_turns_telemetry_off_before_onnx_runtime_loads(tmp_path):
    program = """
import atexit, os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
seen = []
def watch(event, arguments):
    if event == "import" and arguments[0] in ("torch", "onnxruntime"):
        seen.append((arguments[0], os.environ.get("ORT_DISABLE_TELEMETRY")))
sys.addaudithook(watch)
atexit.register(lambda: print(set(seen)))
from nerpipe.cli.main import main
main(sys.argv[1:])
"""
    command = ["run", SAMPLE, "--corpus", "news", "--workspace", tmp_path]
    printed = subprocess.check_output([sys.executable, "-c", program, *command], text=True)
    assert printed.splitlines()[-1] == "{('onnxruntime', '1')}"
