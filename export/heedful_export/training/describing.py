"""The card of a training run."""

from collections.abc import Sequence

import numpy as np

from heedful_export.evaluation import Measurement, Prediction, card, measure, predict, seen_in
from heedful_export.evaluation.baselines import baselines
from heedful_export.evaluation.results import described, prompt_warnings
from heedful_export.evaluation.splits import Split, tested
from heedful_export.evaluation.tables import escaped
from heedful_export.training.fitting import HeldOut, Run
from heedful_export.training.options import Options
from heedful_export.training.samples import pipeline_of
from heedful_runtime.transcript import Interview

CROSS_VALIDATED, TESTED = "cross-validated", "test split"
_METHOD = (
    "Cross-validated figures come from {folds} folds by person, before the gates. Each fold repeats all "
    "tuning, and takes its calibration from the other folds. The baselines use the same folds."
)
_TEST_METHOD = "The test split played no part in training, and is scored as the bundle would be in use."
_COPIES = "{count} of the {split} interviews repeat ones that the model was trained on, and are left out."
_CHANCE = "The model is not shown to beat chance (AUC {auc}). Do not screen anyone with it."


class Findings:
    """How a run does on people whom it never saw."""

    def __init__(self, run: Run, test: Sequence[Interview], options: Options, dev_copies: int) -> None:
        self._options = options
        self.evaluations: dict[str, Measurement] = {}
        self.baselines: dict[str, Measurement] = {}
        if held_out := run.held_out:
            splits = [Split(train, rows, options.seed) for train, rows in held_out.folds]
            order = tested(held_out.interviews, splits)
            self.evaluations[CROSS_VALIDATED] = measure(order, _cross_fitted(held_out))
            found = baselines(held_out.interviews, splits, options.policy, options.prevalence)
            self.baselines = {name: measure(order, predictions, ()) for name, predictions in found.items()}
        seen = seen_in(run.bundle.manifest.fingerprints, test)
        self._copies = {"dev": dev_copies, "test": sum(seen)}
        if unseen := [interview for interview, found in zip(test, seen, strict=True) if not found]:
            self.evaluations[TESTED] = measure(unseen, predict(pipeline_of(run.bundle), unseen))

    @property
    def warnings(self) -> list[str]:
        found = list(prompt_warnings(self.baselines))
        if self.baselines and (auc := self.evaluations[CROSS_VALIDATED].metrics["auc"]).low <= 0.5:
            found.append(_CHANCE.format(auc=f"{auc}"))
        found += [_COPIES.format(count=count, split=split) for split, count in self._copies.items() if count]
        return found

    def card(self, run: Run, trained_on: Sequence[Interview]) -> str:
        options, lengths = self._options, run.bundle.manifest.lengths
        method = [_METHOD.format(folds=options.folds)] * bool(run.held_out)
        method += [_TEST_METHOD] * (TESTED in self.evaluations) + [f"**{text}**" for text in self.warnings]
        facts = [
            f"Data: {described(trained_on)}",
            f"Encoder: {options.choice}",
            f"Settings: {'the paper' if options.paper else 'Heedful'}'s, with seed {options.seed}; "
            "the manifest's recipe lists them",
            f"Lengths, in participant words: at least {lengths.minimum}; keep listening to "
            f"{lengths.keep_listening}; move on at {lengths.move_on}; enough at {lengths.saturation}",
        ]
        if options.searches_prompts:
            facts.append(f"Prompts removed with their answers: {len(run.model.removed_prompts)}")
        return card(
            run.bundle,
            self.evaluations,
            method="\n\n".join(method),
            baselines=self.baselines,
            sections={"Training": "\n".join(f"- {escaped(fact)}" for fact in facts)},
        )


def _cross_fitted(held_out: HeldOut) -> list[Prediction]:
    predictions = []
    for train, test in held_out.folds:
        calibration = held_out.calibration(train)
        predictions += [
            Prediction.of(None if np.isnan(raw) else raw, calibration) for raw in held_out.scores[test]
        ]
    return predictions
