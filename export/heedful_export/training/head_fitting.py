"""Fitting a head on features, and putting it into a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from heedful_export.heads import Settings, architecture, settings_for
from heedful_export.heads.base import Batch, Head, Outputs, Sizes, Standardise
from heedful_export.onnx_export import to_onnx
from heedful_export.torch_setup import device, seeded
from heedful_export.training.graph_specs import fit_graph
from heedful_export.training.trainer import Epoch, Group, Task, optimise
from heedful_runtime.bundle import Bundle
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats
from heedful_runtime.head_inputs import WINDOW, Arrays, HeadInputs, stacked
from heedful_runtime.parts import Parts

_SCORED_TOGETHER = 16


@dataclass(frozen=True, repr=False)
class FittedHead:
    """A torch head on the CPU, with the graph that it reads. `parts` holds that graph's topic models."""

    arch: str
    module: Head
    inputs: HeadInputs
    parts: Parts
    example: Features
    curve: list[Epoch] = field(default_factory=list)

    def scores(self, features: Sequence[Features]) -> Floats:
        """Raw scores, by torch."""
        return _scores(self.module, [self.inputs(one) for one in features])

    def attach(self, bundle: Bundle) -> Bundle:
        """A copy of `bundle` with this head, exported to ONNX. Its calibration is left as it was."""
        example = {name: torch.from_numpy(array) for name, array in self.inputs(self.example).items()}
        dynamic = {name: array.ndim - (name in ("answers", "prompts")) for name, array in example.items()}
        dynamic |= dict.fromkeys(self.module.outputs[1:], 1)
        graph = to_onnx(_Unbatched(self.module, list(example)), example, dynamic, self.module.outputs)
        parts = Parts(bundle.parts | self.parts)
        head = parts.add("head.onnx", graph)
        return Bundle(
            bundle.manifest.changed(arch=self.arch, head=head, graph=self.inputs.graph), parts, bundle.card
        )


class _Unbatched(nn.Module):
    def __init__(self, head: Head, names: list[str]) -> None:
        super().__init__()
        self.head, self._names = head, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self.head({name: array[None] for name, array in zip(self._names, inputs, strict=True)})
        return tuple(outputs[name][0] for name in self.head.outputs)


def new_head(
    arch: str, features: Sequence[Features], settings: Settings, people: Sequence[str] | None = None
) -> FittedHead:
    """An untrained head, with its graph and its standardising fitted to `features`."""
    found, parts, first = architecture(arch), Parts(), features[0]
    graph = found.graph and fit_graph(found.graph, features, people, settings, parts)
    module = found.build(Sizes(first.prompts.shape[1], first.answers.shape[1]), settings)
    for layer in module.modules():
        if settings.standardise and isinstance(layer, Standardise):
            layer.fit(features)
    return FittedHead(arch, module.eval(), HeadInputs(graph, parts), parts, first.select([0, 0, 0]))


def fit_head(
    arch: str,
    features: Sequence[Features],
    targets: ArrayLike,
    settings: Settings | None = None,
    *,
    people: Sequence[str] | None = None,
    validation: tuple[Sequence[Features], ArrayLike] | None = None,
) -> FittedHead:
    """Train a head on targets from 0 to 1. Start `settings` from `settings_for(arch, ...)`.

    `people` names who gave each interview. Keyword graphs need it, because their vocabulary keeps only
    words that five people used. `validation` features and targets give the learning curve.
    """
    settings = settings or settings_for(arch)
    with seeded(settings.seed):
        fitted = new_head(arch, features, settings, people)
        head = fitted.module
        inputs = [head.condensed(fitted.inputs(one)) for one in features]
        held = [head.condensed(fitted.inputs(one)) for one in validation[0]] if validation else []
        task = Task(
            head.to(device()),
            head,
            [Group(list(head.parameters()), settings.rate)],
            lambda rows: _forward(head, [inputs[row] for row in rows]),
            targets,
            [len(one) for one in features],
            (lambda: (_scores(head, held), validation[1])) if validation else None,
        )
        curve = optimise(task, settings)
    head.cpu()
    return replace(fitted, curve=curve)


def batch_of(inputs: Sequence[Arrays], place: torch.device | None = None) -> Batch:
    return {name: torch.from_numpy(array).to(place) for name, array in stacked(inputs).items()}


def _forward(head: Head, inputs: Sequence[Arrays]) -> Outputs:
    """A much longer interview runs apart, so that the others are not padded to its length."""
    place = next(head.parameters()).device
    scales = np.array([(np.size(one.get("weights", 1)) // (WINDOW + 1)).bit_length() for one in inputs])
    groups = [np.flatnonzero(scales == scale).tolist() for scale in np.unique(scales)]
    found = [head(batch_of([inputs[row] for row in rows], place)) for rows in groups]
    outputs = {"score": torch.cat([one["score"] for one in found])[np.argsort(np.concatenate(groups))]}
    if "penalty" in found[0]:
        outputs["penalty"] = torch.stack([one["penalty"] for one in found]).mean()
    return outputs


@torch.no_grad()
def _scores(head: Head, inputs: Sequence[Arrays]) -> Floats:
    batches = (inputs[start : start + _SCORED_TOGETHER] for start in range(0, len(inputs), _SCORED_TOGETHER))
    return np.array(
        [score for batch in batches for score in _forward(head, batch)["score"].tolist()], np.float32
    )
