"""Eight bits on a CPU, and what the GPU path does that a CPU can show."""

import json
import random
from unittest.mock import patch

import pytest
import torch

import nerpipe
from nerpipe.errors import NerpipeError
from nerpipe.models import eight_bit
from nerpipe.models.folder import find_model
from nerpipe.models.loading import load_model
from tests.pipeline.harness import Project
from tests.toy import toy_examples, train_toy

TEXTS = [example["text"] for example in toy_examples(400, seed=1)]


@pytest.fixture(scope="module", params=["fast", "accurate"])
def folder(request, tmp_path_factory, small_encoder):
    changes = {}
    if request.param == "accurate":
        rates = {"encoder_learning_rate": 0.003, "learning_rate": 0.005}
        changes = {"encoder": {"name": small_encoder("wordpiece")}, "training": rates}
    return train_toy(tmp_path_factory.mktemp(request.param), request.param, **changes)[0]


def every_score(folder, texts, **options):
    model = load_model(find_model(folder), **options)
    model.thresholds, model.network.allows_crossing = [0.001], True
    return model.extract(texts)


def test_scores_don_t_depend_on_the_batch(folder):
    rng = random.Random(0)
    texts = [
        " ".join(rng.choices(" ".join(TEXTS).split(), k=rng.randint(1, 40))) for _ in range(80)
    ]
    together = every_score(folder, texts)
    assert together == every_score(folder, texts[::-1])[::-1]
    assert together[:3] == [every_score(folder, [text])[0] for text in texts[:3]]


def test_eight_bits_find_what_full_precision_does(folder):
    rough, exact = (
        load_model(find_model(folder), full_precision=choice).extract(TEXTS[:40])
        for choice in (False, True)
    )
    for ours, theirs in zip(rough, exact, strict=True):
        assert [(m.surface, m.label) for m in ours] == [(m.surface, m.label) for m in theirs] != []
        assert [m.score for m in ours] == pytest.approx([m.score for m in theirs], abs=0.05)


def test_a_cpu_without_integer_instructions_gives_the_same(folder):
    with patch.object(eight_bit, "_has_fast_integers", lambda: False):
        emulated = every_score(folder, TEXTS[:20])
    assert emulated == every_score(folder, TEXTS[:20])


def test_batches_shrink_after_running_out_of_memory(folder):
    model = load_model(find_model(folder), full_precision=True)
    expected, room = [[m.surface for m in some] for some in model.extract(TEXTS)], [300]

    def run_out(network, arguments):
        if len(arguments[1].token) > room[0]:
            raise torch.OutOfMemoryError

    model.network.register_forward_pre_hook(run_out)
    assert [[m.surface for m in some] for some in model.extract(TEXTS)] == expected
    room[0] = 0
    with pytest.raises(NerpipeError, match="no room for one sentence"):
        model.extract(TEXTS)


@pytest.mark.skipif(torch.cuda.is_available(), reason="the CPU stands in for a GPU here")
def test_a_gpu_s_worker_shares_its_model_between_threads(tmp_path):
    project = Project(tmp_path)
    lines = (json.dumps({"text": f"{n}. {text}"}) + "\n" for n, text in enumerate(TEXTS))
    source, plain = project.write("a.jsonl", "".join(lines)), project.other("plain")
    plain.run(source)
    with patch("nerpipe.models.devices.gpu_count", lambda name: 1):
        printed = project.run(source, "--device", "auto", "--shard-chars", 1000).err
    assert "Starting 1 worker" in printed
    assert project.tables(["mentions"]) == plain.tables(["mentions"])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_finds_what_the_cpu_does(folder):
    on_cpu, on_gpu = (nerpipe.load(folder, device=name).extract(TEXTS) for name in ("cpu", "cuda"))
    assert [[m.surface for m in some] for some in on_gpu] == [
        [m.surface for m in some] for some in on_cpu
    ]
