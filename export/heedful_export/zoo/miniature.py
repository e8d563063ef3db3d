"""The safety screen as shipped: a narrow copy of the wide one, trained to give its vectors and verdicts."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from heedful_export.zoo.distil import HARM, Epoch, Pupil, optimise
from heedful_export.zoo.lesson import Lesson, tokenized
from heedful_export.zoo.narrowing import narrowed
from heedful_export.zoo.student import Shape
from heedful_runtime.encoder import Reading
from heedful_runtime.tokens import Tokenizer, TokenTable

NARROW = (Shape(3, 128),) * 3
EPOCHS, _RATE = 14, 1.5e-3
_TEMPERATURE = 2.0
_IMITATION = 2.0
# Swapping tokens for similar ones shows the copy how the wide screen reads words that no lesson has.
_REWORDED, _SWAPPED, _NEIGHBOURS = 0.4, 0.15, 8


def miniature(
    wide: Pupil, draw: Callable[[random.Random], Sequence[Lesson]], tokenize: Tokenizer, seed: int
) -> Pupil:
    sample = tokenized(draw(random.Random(seed))[::20], tokenize)
    pupil = Pupil(narrowed(wide.student, NARROW, sample))
    pupil.readout.load_state_dict(wide.readout.state_dict())
    spread, similar = wide.student.embed(sample).var(axis=0).mean(), _neighbours(wide.student.table)

    def epoch(rng: random.Random) -> Epoch:
        readings = [
            Reading(*(_reworded(ids, similar, rng) for ids in reading))
            if rng.random() < _REWORDED
            else reading
            for reading in tokenized(draw(rng), tokenize)
        ]
        with torch.autocast("cpu", torch.bfloat16):
            wanted = torch.from_numpy(wide.student.embed(readings))

        def loss(vectors: Tensor, rows: list[int]) -> Tensor:
            said, verdicts = (
                each.readout(x)[:, HARM] / _TEMPERATURE
                for each, x in ((pupil, vectors), (wide, wanted[rows]))
            )
            disagreement = functional.binary_cross_entropy_with_logits(
                said, verdicts.detach().sigmoid(), reduction="sum"
            )
            distance: Tensor = (vectors - wanted[rows]).square().mean(1).sum() / spread
            return _TEMPERATURE**2 * disagreement + _IMITATION * distance

        return readings, loss

    optimise(pupil, epoch, EPOCHS, _RATE, seed)
    return pupil


def _neighbours(table: TokenTable) -> list[list[int]]:
    """For each token, those with the nearest vectors."""
    rows = functional.normalize(torch.from_numpy(table(np.arange(table.size))))
    return torch.cat(
        [(some @ rows.T).topk(_NEIGHBOURS + 1).indices[:, 1:] for some in torch.split(rows, 1024)]
    ).tolist()


def _reworded(ids: list[int], similar: list[list[int]], rng: random.Random) -> list[int]:
    return [rng.choice(similar[token]) if rng.random() < _SWAPPED else token for token in ids]
