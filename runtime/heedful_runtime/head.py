"""Runs a bundle's ONNX head on an interview's features."""

from dataclasses import dataclass

from heedful_runtime.bundle import Bundle
from heedful_runtime.features import Features
from heedful_runtime.graph_runner import Floats, GraphRunner
from heedful_runtime.head_inputs import HeadInputs


@dataclass(frozen=True, eq=False)
class HeadOutput:
    """A raw `score`, higher for depression, and what only some heads give.

    contributions [rows]: they sum to the score.
    categories [rows, categories]: JLPC's prompt memberships.
    """

    score: float
    contributions: Floats | None = None
    categories: Floats | None = None


class Head:
    def __init__(self, bundle: Bundle, threads: int = 1) -> None:
        self.inputs = HeadInputs(bundle.manifest.graph, bundle.parts)
        self._run = GraphRunner(bundle.parts[bundle.manifest.head], threads)

    @property
    def reads_prompts(self) -> bool:
        return self.inputs.graph is not None or "prompts" in self._run.input_names

    def __call__(self, features: Features) -> HeadOutput:
        outputs = self._run(self.inputs(features))
        return HeadOutput(outputs["score"].item(), outputs.get("contributions"), outputs.get("categories"))
