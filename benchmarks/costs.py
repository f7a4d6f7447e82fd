"""Run a command, and measure it. Memory is the peak of the sum over all of its processes."""

import json
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

NEWS = "news/allsides.jsonl.gz"
NERPIPE = [sys.executable, "-m", "nerpipe"]
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    own_seconds: float
    """The CPU seconds of the command's own process, without its workers."""


def measure(workspace: Path, *arguments: object) -> Cost:
    return measure_command(*NERPIPE, *arguments, "--workspace", workspace)


def measure_command(*parts: object) -> Cost:
    command = list(map(str, parts))
    started, cpu_before, peak, own = time.perf_counter(), _children_cpu_seconds(), 0, 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, _resident_bytes(process.pid))
            with suppress(psutil.NoSuchProcess):
                own = sum(psutil.Process(process.pid).cpu_times()[:2])
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, _children_cpu_seconds() - cpu_before, peak, own)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_of(processes: list[subprocess.Popen]) -> float:
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes)


def _resident_bytes(pid: int) -> int:
    """Shared libraries count once for each process, so this errs on the high side."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


def stored_words(workspace: Path) -> int:
    command = [*NERPIPE, "status", "--format", "json", "--workspace", str(workspace)]
    return json.loads(subprocess.check_output(command))[0]["words"]


def report_header() -> None:
    print("| Step | Seconds | CPU seconds | Peak GB | Result |\n|---|--:|--:|--:|---|")


def report(step: str, cost: Cost, result: str) -> None:
    figures = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.peak_bytes / 1e9:.2f}"
    print(f"| {step} | {figures} | {result} |", flush=True)
