"""The training loop.

The same seed gives the same result, and a run that is killed resumes from its checkpoint.
"""

import json
import logging
import time
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from nerpipe.files.atomic import replacing
from nerpipe.models.batches import Batch, pack_batches
from nerpipe.models.devices import fast_floats
from nerpipe.models.network import Inputs, Network
from nerpipe.progress import progress_bar
from nerpipe.text.spans import TokenSpans
from nerpipe.training.recipe import TrainingSettings
from nerpipe.training.sampled_gradients import sample_sentences
from nerpipe.training.targets import batch_losses
from nerpipe.training.validation import Validator

log = logging.getLogger(__name__)
_CHECKPOINT_SECONDS = 120


@dataclass
class Progress:
    epoch: int = 0
    step: int = 0
    """The number of batches done in this epoch."""
    loss_sum: float = 0
    seconds: float = 0
    cpu_seconds: float = 0
    curve: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    def __init__(
        self,
        network: Network,
        inputs: Inputs,
        gold: TokenSpans,
        *,
        n_labels: int,
        validator: Validator,
        settings: TrainingSettings,
        checkpoint: Path,
        weights: np.ndarray | None = None,
    ) -> None:
        self.weights = weights
        self.network, self.inputs, self.gold, self.n_labels = network, inputs, gold, n_labels
        self.validator, self.settings, self.checkpoint = validator, settings, checkpoint
        self.optimisers = [self._optimiser(task) for task in network.tasks()]
        self.progress = Progress()
        self.best: dict[str, torch.Tensor] = {}
        self.clock, self.cpu_clock = time.monotonic(), time.process_time()

    def run(self) -> Progress:
        """Train, and leave the network with the weights of its best epoch."""
        if self.checkpoint.exists():
            self._restore()
            log.info("Resuming in epoch %d from %s.", self.progress.epoch + 1, self.checkpoint)
        while self.progress.epoch < self.settings.epochs and not self._out_of_patience():
            self._run_epoch()
        self.network.load_state_dict(self.best)
        return self.progress

    def best_epoch(self) -> int:
        select, curve = self.settings.select, self.progress.curve
        if select == "last":
            return len(curve)
        merits = [-point["dev_loss"] if select == "loss" else point[select] for point in curve]
        return 1 + int(np.argmax(merits))

    def _out_of_patience(self) -> bool:
        patience, done = self.settings.patience, self.progress.epoch
        return bool(patience and done and done - self.best_epoch() >= patience)

    def _run_epoch(self) -> None:
        settings, progress, windows = self.settings, self.progress, self.inputs.windows
        order = np.random.default_rng([settings.seed, progress.epoch]).permutation(len(windows))
        per_epoch = int(windows.lengths.sum())
        total, done = per_epoch * settings.epochs, per_epoch * progress.epoch
        batches = pack_batches(
            windows[order], settings.batch_tokens, most_windows=settings.batch_sentences
        )
        done += sum(int(batch.windows.lengths.sum()) for batch in islice(batches, progress.step))
        self.network.train()
        name = f"Epoch {progress.epoch + 1} of {settings.epochs}"
        with progress_bar(name, unit="tokens", total=total, done=done) as bar:
            for batch in batches:
                n_tokens = int(batch.windows.lengths.sum())
                progress.loss_sum += self._step(batch, (done + n_tokens / 2) / total)
                progress.step += 1
                done += n_tokens
                bar.update(n_tokens)
                if time.monotonic() - self.clock > _CHECKPOINT_SECONDS:
                    self._save()
        self._finish_epoch(name)

    def _finish_epoch(self, name: str) -> None:
        progress, scores = self.progress, self.validator.validate()
        loss = progress.loss_sum / progress.step
        progress.epoch, progress.step, progress.loss_sum = progress.epoch + 1, 0, 0
        progress.curve.append(
            {"epoch": progress.epoch, "loss": loss, "micro": scores.micro, "macro": scores.macro}
        )
        if self.settings.select == "loss":
            progress.curve[-1]["dev_loss"] = self.validator.loss()
        if self.best_epoch() == progress.epoch:
            weights = self.network.state_dict()
            self.best = {key: value.to("cpu", copy=True) for key, value in weights.items()}
        self._save()
        minutes_left = (
            progress.seconds / progress.epoch * (self.settings.epochs - progress.epoch) / 60
        )
        log.info(
            "%s: loss %.4f, validation F1 %.1f micro, %.1f macro; at most %.1f min left.",
            *(name, loss, 100 * scores.micro, 100 * scores.macro, minutes_left),
        )

    def _step(self, batch: Batch, share_done: float) -> float:
        network, settings, device = self.network, self.settings, self.network.device
        # Each step has its own seed, so a resumed run gives the same result as an unbroken one.
        place = [settings.seed, self.progress.epoch, self.progress.step]
        torch.manual_seed(int(np.random.SeedSequence(place).generate_state(1)[0]))
        skipping = network.encoder.skipping_sentences if settings.sampling_noise else nullcontext
        with fast_floats(device), skipping():
            logits = network(self.inputs, batch)
        if noise := settings.sampling_noise:
            logits.register_hook(lambda of: sample_sentences(of, batch=batch, noise=noise))
        losses = batch_losses(network, logits, batch, self.gold, self.n_labels, self.weights)
        tasks = [
            [weight for group in optimiser.param_groups for weight in group["params"]]
            for optimiser in self.optimisers
        ]
        # Tasks share weights, so every gradient is taken before any optimiser moves them.
        gradients = [
            torch.autograd.grad(loss, task, retain_graph=loss is not losses[-1], allow_unused=True)
            for loss, task in zip(losses, tasks, strict=True)
        ]
        for optimiser, task, gradient in zip(self.optimisers, tasks, gradients, strict=True):
            for weight, part in zip(task, gradient, strict=True):
                weight.grad = part if part is None else part.contiguous()
            if settings.clip_norm:
                torch.nn.utils.clip_grad_norm_(task, settings.clip_norm)
            for group in optimiser.param_groups:
                group["lr"] = group["peak_rate"] * self._rate_factor(share_done)
            optimiser.step()
            optimiser.zero_grad()
        return sum(loss.item() for loss in losses)

    def _rate_factor(self, share_done: float) -> float:
        warmup = self.settings.warmup
        if share_done < warmup:
            return share_done / warmup
        return 1 if self.settings.schedule == "constant" else (1 - share_done) / (1 - warmup)

    def _optimiser(self, task: tuple[list, list]) -> torch.optim.Optimizer:
        settings = self.settings
        rates = (settings.encoder_learning_rate or settings.learning_rate, settings.learning_rate)
        groups = [
            {"params": weights, "peak_rate": rate}
            for weights, rate in zip(task, rates, strict=True)
        ]
        return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)

    def _save(self) -> None:
        self.progress.seconds += time.monotonic() - self.clock
        self.progress.cpu_seconds += time.process_time() - self.cpu_clock
        self.clock, self.cpu_clock = time.monotonic(), time.process_time()
        tensors = {f"now/{key}": value for key, value in self.network.state_dict().items()}
        tensors |= {f"best/{key}": value for key, value in self.best.items()}
        for task, optimiser in enumerate(self.optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{task}/{index}/{key}": value for key, value in state.items()}
        with replacing(self.checkpoint) as partial:
            safetensors.torch.save_file(
                {key: value.to("cpu", copy=True).contiguous() for key, value in tensors.items()},
                partial,
                {"progress": json.dumps(asdict(self.progress))},
            )

    def _restore(self) -> None:
        groups: dict[str, dict[str, torch.Tensor]] = {"best": {}}
        with safetensors.safe_open(self.checkpoint, "pt") as stored:
            self.progress = Progress(**json.loads(stored.metadata()["progress"]))
            for name in stored.keys():  # noqa: SIM118 (it is no dict)
                group, key = name.split("/", 1)
                groups.setdefault(group, {})[key] = stored.get_tensor(name).clone()
        self.network.load_state_dict(groups["now"])
        self.best = groups["best"]
        for task, optimiser in enumerate(self.optimisers):
            whole = optimiser.state_dict()
            for name, value in groups[str(task)].items():
                index, key = name.split("/")
                whole["state"].setdefault(int(index), {})[key] = value
            optimiser.load_state_dict(whole)
