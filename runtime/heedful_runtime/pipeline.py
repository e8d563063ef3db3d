"""passages → safety screen → gates → embeddings → head → calibration → Result"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from heedful_runtime import evidence
from heedful_runtime.alongside import alongside
from heedful_runtime.bundle import Bundle
from heedful_runtime.calibration import outcome_of, phq_of, probability_of
from heedful_runtime.encoder import Encoder, Memo
from heedful_runtime.features import Features, Featurizer
from heedful_runtime.gates import Tally
from heedful_runtime.graph_runner import Floats, GraphRunner
from heedful_runtime.head import Head, HeadOutput
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.passages import Passage, passages_of
from heedful_runtime.result import Evidence, ModelId, Reason, Result
from heedful_runtime.scout import Scout, Skim
from heedful_runtime.screen import Readout, SafetyScreen
from heedful_runtime.tokens import Tokenizer, TokenTable
from heedful_runtime.transcript import Turn


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A result and what led to it. Unlike the result, it holds the transcript's words."""

    result: Result
    disclosures: list[Passage]
    features: Features | None = None
    output: HeadOutput | None = None
    weights: Floats | None = None


class Pipeline:
    """Scores with one bundle. It keeps no state between calls, so threads can share it."""

    def __init__(self, bundle: Bundle, threads: int = 1) -> None:
        self.bundle = bundle
        self.manifest = manifest = bundle.manifest
        self.model = ModelId(name=manifest.name, hash=bundle.hash)
        self._threads = threads
        parts, screen = bundle.parts, manifest.screen
        tokenizer = cache(lambda name, plain: Tokenizer(parts[name], plain))
        table = cache(lambda name: TokenTable(parts.arrays(name)))
        mixer = GraphRunner(parts[screen.scout_mixer])
        names = filter(None, (screen.encoder.layers, manifest.encoder.layers))
        layers = {name: GraphRunner(parts[name], threads) for name in names}
        plain_tokenizer = partial(tokenizer, screen.encoder.tokenizer, True)
        # Compiling the tokenizer takes as long as importing onnxruntime and opening the graphs.
        with alongside(plain_tokenizer):
            for graph in (mixer, *layers.values()):
                graph.open()

        def encoder(spec: EncoderSpec) -> Encoder:
            tokenize = tokenizer(spec.tokenizer, not (spec.verbatim or spec.whole_interview))
            return Encoder(spec, tokenize, table(spec.table), layers.get(spec.layers or ""))

        refined = manifest.relevance and manifest.relevance.readout
        self.encoder = encoder(manifest.encoder)
        self._scout = Scout(plain_tokenizer(), parts.arrays(screen.scout), mixer)
        self._screen = SafetyScreen(
            screen, self._scout, encoder(screen.encoder), Readout(parts.arrays(screen.readout))
        )
        self._featurize = Featurizer(
            manifest, self.encoder, Readout(parts.arrays(refined)) if refined else None
        )

    @cached_property
    def head(self) -> Head:
        return Head(self.bundle, self._threads)

    def features(self, turns: Sequence[Turn], memo: Memo | None = None) -> Features | None:
        """The head's input, with no gate applied; None if there is nothing to read."""
        skim = self._scout.skim(passages_of(turns, self.manifest.join_backchannels))
        return self._featurize(skim, {} if memo is None else memo, with_prompts=True)

    def tally(self, turns: Sequence[Turn], memo: Memo) -> Tally:
        """What the gates need to know of some exchanges of a live interview."""
        skim = self._scout.skim(passages_of(turns))
        features = self._featurize(self._as_read(turns, skim), memo, with_prompts=False)
        return Tally.of(skim, len(self._screen.disclosures(skim, memo))).with_features(features)

    def analyse(
        self,
        turns: Sequence[Turn],
        prevalence: float | None = None,
        explain: bool = False,
        memo: Memo | None = None,
    ) -> Analysis:
        manifest, calibration = self.manifest, self.manifest.calibration
        memo = {} if memo is None else memo
        prevalence = prevalence or calibration.prevalence
        skim = self._scout.skim(passages_of(turns))
        disclosures = self._screen.disclosures(skim, memo)
        tally = Tally.of(skim, len(disclosures))
        common = {"prevalence": prevalence, "flags": tally.flags, "words": tally.words, "model": self.model}

        def insufficient(reason: Reason) -> Analysis:
            return Analysis(
                Result.model_validate(common | {"outcome": "insufficient", "reason": reason}), disclosures
            )

        if reason := tally.refusal(manifest):
            return insufficient(reason)
        skim = self._as_read(turns, skim)
        features = self._featurize(skim, memo, self.head.reads_prompts)
        if features is None or not tally.with_features(features).is_on_topic(manifest):
            return insufficient("off_topic")
        output = self.head(features)
        weights = self._weights(features, output, explain)
        scored = {
            "outcome": outcome_of(output.score, calibration, flagged=bool(disclosures)),
            "probability": probability_of(output.score, calibration, prevalence),
            "phq": calibration.phq and phq_of(output.score, calibration.phq),
            "evidence": [] if weights is None else _evidence(skim, features, weights),
        }
        return Analysis(Result.model_validate(common | scored), disclosures, features, output, weights)

    def _as_read(self, turns: Sequence[Turn], screened: Skim) -> Skim:
        """The screen always reads across backchannels; a model may take them for prompts instead."""
        return screened if self.manifest.join_backchannels else self._scout.skim(passages_of(turns, False))

    def _weights(self, features: Features, output: HeadOutput, explain: bool) -> Floats | None:
        calibration = self.manifest.calibration
        if self.manifest.encoder.whole_interview:
            return None  # it has no separate passages to weigh
        if output.contributions is not None:
            return evidence.exact_weights(output.contributions, features, calibration)
        return evidence.occlusion_weights(self.head, features, calibration) if explain else None


def _evidence(skim: Skim, features: Features, weights: Floats) -> list[Evidence]:
    found = []
    for row in evidence.strongest(weights):
        passage = features.passages[row]
        found += evidence.evidence_of(
            passage, float(weights[row]), skim.symptom(skim.passages.index(passage))
        )
    return sorted(found, key=lambda item: -abs(item.weight))
