"""The one training loop."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score
from torch import Tensor, nn

from heedful_export.heads.base import Head, Outputs
from heedful_export.heads.settings import Settings
from heedful_export.progress import progress
from heedful_runtime.errors import InputError
from heedful_runtime.graph_runner import Floats

_WARM_UP = 0.1
_LOWEST_RATE = 1 / 32
_LEAST_EPOCHS = 3
_BATCHES_SORTED_TOGETHER = 8


class Epoch(NamedTuple):
    """A point on the learning curve. `macro_f1` is on the validation data, if there is any."""

    step: int
    loss: float
    macro_f1: float | None


class Group(NamedTuple):
    """Parameters that learn at `rate`, once the share `start` of the steps has passed."""

    parameters: Sequence[nn.Parameter]
    rate: float
    start: float = 0.0


@dataclass(frozen=True)
class Task:
    """`forward` runs the training interviews of some indices. `validate` gives validation scores."""

    model: nn.Module
    head: Head
    groups: Sequence[Group]
    forward: Callable[[list[int]], Outputs]
    targets: ArrayLike
    lengths: Sequence[int]
    validate: Callable[[], tuple[Floats, ArrayLike]] | None = None


def slanted_triangle(done: float) -> float:
    """ULMFiT's schedule: the share of the full rate when the share `done` of the steps has passed."""
    height = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
    return _LOWEST_RATE + (1 - _LOWEST_RATE) * height


def optimise(task: Task, settings: Settings) -> list[Epoch]:
    """Train with Adam, and leave the model in evaluation mode."""
    targets = torch.tensor(np.asarray(task.targets, np.float32), device=task.groups[0].parameters[0].device)
    if targets.shape != (len(task.lengths),) or not ((targets >= 0) & (targets <= 1)).all():
        raise InputError("Give one target from 0 to 1 for each interview.")
    rate = targets.mean().clamp(0.01, 0.99).item() if settings.class_weights else 0.5
    per_epoch = math.ceil(len(targets) / settings.batch_size)
    epochs = settings.epochs or max(math.ceil(settings.steps / per_epoch), _LEAST_EPOCHS)
    optimiser = torch.optim.Adam([{"params": group.parameters} for group in task.groups], fused=True)
    curve: list[Epoch] = []
    best = None
    with progress(total=epochs * per_epoch, description="Training") as bar:
        for epoch in range(epochs):
            task.model.train()
            total = 0.0
            for step, rows in enumerate(_batches(task.lengths, settings.batch_size), epoch * per_epoch):
                _schedule(optimiser, task.groups, step / (epochs * per_epoch), settings.anneal)
                outputs = task.forward(rows)
                positive, negative = task.head.loss(outputs["score"], targets[rows])
                loss = (positive / rate + negative / (1 - rate)).mean() / 2
                total += loss.item() * len(rows)
                if settings.weight_decay:
                    loss = loss + settings.weight_decay / (2 * len(targets)) * task.head.size()
                optimiser.zero_grad()
                torch.autograd.backward(loss + outputs.get("penalty", 0))
                optimiser.step()
                bar.update()
            if not math.isfinite(total):
                raise InputError("Training diverged. Use a lower rate.")
            task.model.eval()
            f1 = _macro_f1(*task.validate()) if task.validate else None
            if settings.best_epoch and f1 is not None and all(f1 > (seen.macro_f1 or 0) for seen in curve):
                best = copy.deepcopy(task.model.state_dict())
            curve.append(Epoch((epoch + 1) * per_epoch, total / len(targets), f1))
    if best:
        task.model.load_state_dict(best)
    return curve


def _schedule(optimiser: torch.optim.Optimizer, groups: Sequence[Group], done: float, anneal: bool) -> None:
    for group, options in zip(groups, optimiser.param_groups, strict=True):
        options["lr"] = group.rate * (slanted_triangle(done) if anneal else 1)
        for parameter in group.parameters:
            parameter.requires_grad_(done >= group.start)


def _batches(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Random batches of nearly equal size, each of like lengths so that little is padding."""
    count = math.ceil(len(lengths) / size)
    drawn: Sequence[Tensor] = torch.randperm(len(lengths)).tensor_split(count)
    batches = []
    for start in range(0, count, _BATCHES_SORTED_TOGETHER):
        pool = drawn[start : start + _BATCHES_SORTED_TOGETHER]
        # By the length's order of magnitude only: the exact length may follow the label.
        rows = sorted(torch.cat(list(pool)).tolist(), key=lambda row: lengths[row].bit_length())
        batches += [part.tolist() for part in np.array_split(rows, len(pool))]
    return [batches[index] for index in torch.randperm(count).tolist()]


def _macro_f1(scores: Floats, targets: ArrayLike) -> float:
    return float(f1_score(np.asarray(targets) >= 0.5, scores > 0, average="macro", zero_division=0))
