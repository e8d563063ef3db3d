"""Trains the student on lessons: its readouts on their labels, and its vectors on the teacher's."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from heedful_export.zoo.lesson import Lesson, tokenized
from heedful_export.zoo.student import Student, batches
from heedful_export.zoo.teacher import Teachers
from heedful_runtime.encoder import Reading
from heedful_runtime.tokens import Tokenizer

SCORE, RELEVANT, EMPHASIS, HARM = range(4)
SCORE_CENTRE, SCORE_UNIT = 10.0, 6.0
_IMITATION = 2.0
_HARM_TARGETS = (0.005, 0.97)  # short of certainty, which would be memorised

# What to read, and the summed loss of the vectors of some rows of it.
Epoch = tuple[list[Reading], Callable[[Tensor, list[int]], Tensor]]


class Pupil(nn.Module):
    """The student with a linear readout for each label, and a projection into the teacher's space."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        self.readout = nn.Linear(student.table.width, 4)
        self.imitation = nn.Linear(student.table.width, Teachers.size)

    def readout_arrays(self, label: int | list[int]) -> dict[str, object]:
        return {
            "weight": self.readout.weight[label].detach().numpy(),
            "bias": self.readout.bias[label].detach().numpy(),
        }

    def loss(self, vectors: Tensor, labels: Tensor, gists: Tensor) -> Tensor:
        """labels [batch, 4], NaN where unknown; gists [batch, teacher size], zeros where there is none."""
        said, known, labels = self.readout(vectors), ~labels.isnan(), labels.nan_to_num()
        score = functional.smooth_l1_loss(said[:, SCORE], labels[:, SCORE], reduction="none")
        binary = functional.binary_cross_entropy_with_logits(said[:, 1:], labels[:, 1:], reduction="none")
        labelled = (torch.cat([2 * score[:, None], binary], 1) * known).sum(1)
        distance = (1 - functional.cosine_similarity(self.imitation(vectors), gists)) * gists.any(1)
        return (labelled + _IMITATION * distance).sum()


def teach(
    pupil: Pupil,
    draw: Callable[[random.Random], Sequence[Lesson]],
    teacher: Teachers,
    tokenize: Tokenizer,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """Each epoch is a fresh `draw`."""

    def epoch(rng: random.Random) -> Epoch:
        lessons = draw(rng)
        labels, gists = _labels(lessons), _gists(lessons, teacher)
        return tokenized(lessons, tokenize), lambda vectors, rows: pupil.loss(
            vectors, labels[rows], gists[rows]
        )

    optimise(pupil, epoch, epochs, rate, seed)


def optimise(
    pupil: Pupil, draw: Callable[[random.Random], Epoch], epochs: int, rate: float, seed: int
) -> None:
    """The rate warms up, then falls to zero."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    groups = [
        {"params": pupil.student.parameters(), "peak": rate},
        {"params": [*pupil.readout.parameters(), *pupil.imitation.parameters()], "peak": 4 * rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    pupil.train()
    for epoch in range(epochs):
        readings, loss = draw(rng)
        order = list(batches(readings))
        rng.shuffle(order)
        for step, rows in enumerate(tqdm(order, desc=f"student {epoch + 1}/{epochs}", disable=None)):
            done = (epoch + (step + 1) / len(order)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / 0.06, (1 - done) / 0.94)
            with torch.autocast("cpu", torch.bfloat16):
                vectors = pupil.student([readings[row] for row in rows])
            torch.autograd.backward(loss(vectors.float(), rows) / 32)
            if step % 2:  # two lengths in each step
                nn.utils.clip_grad_norm_(pupil.parameters(), 2.0)
                optimiser.step()
                optimiser.zero_grad()
    pupil.eval()


def _labels(lessons: Sequence[Lesson]) -> Tensor:
    labels = np.array(
        [(lesson.score, lesson.relevant, lesson.emphasis, lesson.harm) for lesson in lessons], np.float32
    )
    labels[:, SCORE] = (labels[:, SCORE] - SCORE_CENTRE) / SCORE_UNIT
    labels[:, HARM] = np.interp(labels[:, HARM], [0, 1], _HARM_TARGETS)
    return torch.from_numpy(labels)


def _gists(lessons: Sequence[Lesson], teacher: Teachers) -> Tensor:
    gists = np.zeros((len(lessons), Teachers.size), np.float32)
    if rows := [row for row, lesson in enumerate(lessons) if lesson.gist]:
        gists[rows] = teacher([lessons[row].gist or "" for row in rows])
    return torch.from_numpy(gists)
