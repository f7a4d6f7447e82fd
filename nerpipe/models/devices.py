"""Turn `--device` into a torch device, and use what it is quick at."""

import torch

from nerpipe.errors import NerpipeError


def gpu_count(name: str) -> int:
    """How many GPUs this choice may use."""
    device = choose_device(name)
    if device.type == "cpu":
        return 0
    return torch.cuda.device_count() if device.index is None else 1


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name == "cpu":
        return torch.device("cpu")
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name in gpus or (name == "cuda" and gpus):
        return torch.device(name)
    raise NerpipeError(
        f"There is no device {name!r} here. Give --device one of: {', '.join(['auto', 'cpu', *gpus])}."
    )


def fast_floats(device: torch.device) -> torch.autocast:
    """Inside, matrices are multiplied in bfloat16 where the device has instructions for it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_floats(device))


def prefers_integers(device: torch.device) -> bool:
    """Whether eight-bit integers are the only quick way to multiply on it."""
    return device.type == "cpu" and not _has_fast_floats(device)


def _has_fast_floats(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
