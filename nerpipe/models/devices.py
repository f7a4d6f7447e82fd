"""Turn `--device` into a torch device, and find out which arithmetic is fast on it."""

import logging
import socket
from contextlib import suppress
from functools import cache
from itertools import count

import numpy as np
import torch
from filelock import FileLock, Timeout

from nerpipe.errors import NerpipeError
from nerpipe.files.transfer import cache_folder

log = logging.getLogger(__name__)
_claims: list[FileLock] = []


def gpu_count(name: str) -> int:
    """Return how many GPUs this value of `--device` may use."""
    device = choose_device(name)
    if device.type == "cpu":
        return 0
    return torch.cuda.device_count() if device.index is None else 1


def choose_device(name: str) -> torch.device:
    if name == "auto":
        if torch.cuda.is_available() and (fault := _fault_of("cuda")):
            log.warning("The GPU can't be used (%s), so the CPU is.", fault)
        return torch.device(
            "cuda" if torch.cuda.is_available() and not _fault_of("cuda") else "cpu"
        )
    if name == "cpu":
        return torch.device("cpu")
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in gpus and not (name == "cuda" and gpus):
        choices = ", ".join(["auto", "cpu", *gpus])
        raise NerpipeError(f"There is no device {name!r} here. Give --device one of: {choices}.")
    if fault := _fault_of(name):
        raise NerpipeError(
            f"The device {name} can't be used ({fault}). Install a driver and a build of torch that "
            "suit the card, or give --device cpu."
        )
    return torch.device(name)


@cache
def _fault_of(gpu: str) -> str | None:
    """Try a small product on the GPU, and return the error's message if it fails.

    torch lists a GPU even if the card or its driver is too old, and fails only when it is used.
    """
    try:
        (torch.ones(2, 2, device=gpu) @ torch.ones(2, 2, device=gpu)).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().splitlines()[0]
    return None


@cache
def claim_gpu(n_gpus: int) -> int:
    """Choose a GPU for this process, so that the user's processes are spread over all the GPUs.

    The process takes the first numbered lock that is free, and holds it until it ends. The locks
    are assigned to the GPUs in turn.
    """
    folder = cache_folder() / "gpus" / socket.gethostname()
    for claim in count():
        lock = FileLock(folder / str(claim), thread_local=False)
        with suppress(Timeout):
            lock.acquire(timeout=0)
            _claims.append(lock)
            break
    return claim % n_gpus


def cpu_has(instructions: str) -> bool:
    """Whether the CPU has an instruction set, such as `avx2`, `avx512_vnni` or `avx512_bf16`."""
    return bool(torch.cpu.get_capabilities().get(instructions))


def to_device(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Copy an array to the device, without waiting for a GPU to finish its queued work."""
    return torch.from_numpy(array).to(device, non_blocking=True)


def fast_floats(device: torch.device) -> torch.autocast:
    """Return a context that multiplies matrices in bfloat16, if the device has hardware for it."""
    # cuDNN's attention makes a new plan for each shape, and our batches have many shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_floats(device))


def cpu_product_type(factor: torch.Tensor) -> torch.dtype:
    """Return the type in which a CPU multiplies this tensor, inside or outside `fast_floats`."""
    return torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else factor.dtype


def prefers_integers(device: torch.device) -> bool:
    """Whether eight-bit integers are the only quick way to multiply on this device."""
    return device.type == "cpu" and not _has_fast_floats(device)


def _has_fast_floats(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu_has("avx512_bf16")
