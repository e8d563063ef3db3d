"""What a bundle's `manifest.json` holds. New fields need defaults, so that stored bundles still open."""

from typing import Annotated, Any, Literal

from pydantic import Field

from heedful_runtime.result import Outcome, Scale
from heedful_runtime.transcript import Frozen, Turn

FORMAT_VERSION = 1

# A file of the bundle, named by its kind and its SHA-256.
Part = Annotated[str, Field(pattern=r"^[a-z]+-[0-9a-f]{64}\.(json|npy|onnx)$")]


class EncoderSpec(Frozen):
    """Text to vectors. Without `layers`, a passage's vector is the mean of its word vectors."""

    tokenizer: Part
    table: Part
    layers: Part | None = None
    start_id: int = 101
    end_id: int = 102
    max_tokens: int = 160
    verbatim: bool = Field(default=False, description="Read text as written, not in its plain spelling")
    context: bool = Field(default=False, description="Read a short answer together with its question")
    prompts_through_layers: bool = Field(default=False, description="Else prompts are word vectors")
    whole_interview: bool = Field(default=False, description="Read one sequence, cut to max_tokens")


class GraphSpec(Frozen):
    """The graph that a head of Agarwal et al. (2024) reads. A "linear" one has no edges."""

    kind: Literal["linear", "similarity", "keywords"]
    multi_view: bool
    thresholds: tuple[float, float] = Field(default=(0.5, 0.5), description="Cosines: prompts, answers")
    topics: tuple[Part, ...] = Field(default=(), description="One topic model, or prompts' and answers'")


class ScreenSpec(Frozen):
    """The safety screen. Its scout also serves the language gate, the relevance pass and symptom names."""

    encoder: EncoderSpec
    scout: Part
    scout_mixer: Part
    readout: Part
    look_above: float = Field(description="The scout's log-odds above which the transformer reads a passage")
    flag_above: float = Field(description="The readout's log-odds above which the flag is raised")
    doubt_above: float = Field(
        description="Lower than look_above: such a passage's sentences are skimmed too"
    )
    flag_alone_above: float = Field(description="As flag_above, for one of those sentences")


class RelevanceSpec(Frozen):
    """The relevance pass and the topic gate. Without `readout`, the scout's judgement is final."""

    look_above: float
    readout: Part | None = None
    sharpness: float = Field(default=2.0, description="A passage weighs its relevance to this power")
    topic_floor: float = Field(description="Off topic unless some passage is at least this relevant")


class Lengths(Frozen):
    """Thresholds in participant words. The defaults are those of Rutowski et al. (2019)."""

    minimum: int = 30
    keep_listening: int = 80
    move_on: int = 120
    saturation: int = 1000
    words_per_second: float = 2.39


class PhqScale(Frozen):
    """The estimate is `slope * score + intercept`; its interval adds `below` and `above`."""

    scale: Scale
    slope: float
    intercept: float
    below: float
    above: float
    coverage: float


class Calibration(Frozen):
    """`slope * score + intercept` is the log likelihood ratio, which the two thresholds cut."""

    slope: float = 1.0
    intercept: float = 0.0
    lower: float = 0.0
    upper: float = 0.0
    prevalence: float = Field(default=0.25, gt=0, lt=1)
    phq: PhqScale | None = None


class Fingerprints(Frozen):
    """Salted hashes of the interviews and people that anything in the bundle was fitted on."""

    salt: str = ""
    hashes: tuple[str, ...] = ()


class Reference(Frozen):
    """An invented input, and what the bundle gave for it when it was made."""

    turns: tuple[Turn, ...]
    outcome: Outcome
    probability: float | None
    flags: tuple[str, ...]


class Manifest(Frozen):
    name: str
    arch: str
    licence: str
    encoder: EncoderSpec
    screen: ScreenSpec
    head: Part
    relevance: RelevanceSpec | None = None
    graph: GraphSpec | None = None
    weigh_by_words: bool = Field(default=False, description="Else every answer counts the same")
    join_backchannels: bool = False
    english_only: bool = True
    removed_prompts: tuple[str, ...] = Field(default=(), description="Hashes, from `features.prompt_hash`")
    lengths: Lengths = Field(default_factory=Lengths)
    calibration: Calibration = Field(default_factory=Calibration)
    fingerprints: Fingerprints = Field(default_factory=Fingerprints)
    references: tuple[Reference, ...] = ()
    recipe: dict[str, Any] = Field(default_factory=dict)

    def changed(self, **fields: Any) -> "Manifest":
        return self.model_copy(update=fields)
