"""One bundle, measured on a labelled corpus."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

import heedful
from heedful_export.corpus import labels_of, load_corpus, smaller_class
from heedful_export.corpus.checks import check_both_classes, some
from heedful_export.corpus.loading import Corpus
from heedful_export.destinations import check_bundle_folder
from heedful_export.evaluation.baselines import baselines
from heedful_export.evaluation.calibration import DEFAULT_POLICY, Policy, is_informative
from heedful_export.evaluation.cards import UNINFORMATIVE, thresholds_of
from heedful_export.evaluation.fingerprints import seen_in
from heedful_export.evaluation.predictions import Prediction, predict
from heedful_export.evaluation.recalibration import CROSS_FITTED, Recalibration
from heedful_export.evaluation.results import Results, described
from heedful_export.evaluation.splits import cross_validation, tested
from heedful_export.evaluation.subgroups import fields_in
from heedful_export.progress import progress
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

Seen = Literal["refuse", "skip", "allow"]

_FOLDS = 5
_PREVALENCE_GAP = 0.1


def evaluate(
    corpus: Corpus,
    model: str | os.PathLike[str] = "default",
    *,
    split: str | None = None,
    seen: Seen = "refuse",
    prevalence: float | None = None,
    by: Sequence[str] = (),
    analyses: Collection[str] = (),
    quotes: bool = False,
    recalibrate: str | os.PathLike[str] | None = None,
    policy: Policy = DEFAULT_POLICY,
    overwrite: bool = False,
    seed: int = 0,
) -> Results:
    """Score a corpus as the deployed bundle would, and measure it beside the baselines.

    split: measure only the interviews of this split.
    seen: what to do about people whom the bundle was fitted on.
    by: the `meta` fields that make subgroups; by default gender, sex and age.
    recalibrate: a folder for a copy of the bundle that is calibrated on these people, under `policy`.
    """
    from heedful_export.analyses import Analyses, Run, Study

    scorer = heedful.Scorer(model, prevalence=prevalence)
    pipeline, manifest = scorer.pipeline, scorer.pipeline.manifest
    found = Analyses(analyses, [manifest.arch], trains=False, quotes=quotes)
    if recalibrate is not None:
        check_bundle_folder(Path(recalibrate), overwrite)
    everyone = load_corpus(corpus)
    interviews, warnings = _chosen(everyone, pipeline.bundle, split, seen, recalibrate is not None)
    fields = fields_in(interviews, by)

    predictions = predict(pipeline, progress(interviews, description="Scoring"), prevalence)
    models = {manifest.name: predictions}
    method = (
        f"{described(interviews)}, scored with every gate on. Thresholds: "
        f"{thresholds_of(manifest.calibration.model_copy(update={'prevalence': scorer.prevalence}))}."
    )
    recalibration = None
    if recalibrate is not None:
        recalibration = Recalibration(pipeline.bundle, interviews, predictions, policy, prevalence)
        models[recalibration.name] = recalibration.cross_fitted(seed)
        method += f" The copy's: {thresholds_of(recalibration.calibration)}. {CROSS_FITTED}"
    beside = _baselines(everyone, interviews, policy, seed)
    method += (
        f" The baselines are trained on this corpus, in {_FOLDS} folds by person."
        if beside
        else f" Baselines need {_FOLDS} people of each class, so there are none."
    )
    found.add(
        Study(manifest.name, manifest.arch, interviews, [Run(pipeline.bundle, interviews, predictions)])
    )
    results = Results.of(
        interviews,
        models,
        beside,
        fields,
        seed,
        warnings=[*warnings, *_cautions(interviews, pipeline.bundle, scorer.prevalence)],
        title=f"Evaluation of {manifest.name}",
        method=method,
        settings={
            "model": manifest.name,
            "hash": pipeline.bundle.hash,
            "prevalence": scorer.prevalence,
            "split": split,
            "seen": seen,
            "seed": seed,
        },
        analyses=found.sections(interviews),
        quotes=found.quotes,
    )
    if recalibration and recalibrate is not None:
        recalibration.copy(results).save(Path(recalibrate), replace=overwrite)
    return results


def _chosen(
    everyone: list[Interview], bundle: Bundle, split: str | None, seen: Seen, recalibrating: bool
) -> tuple[list[Interview], list[str]]:
    """The interviews to measure, and what the reader must know about that choice."""
    if seen not in get_args(Seen):
        raise InputError("seen must be 'refuse', 'skip' or 'allow'.")
    interviews = [i for i in everyone if split is None or (i.split or "train") == split]
    if not interviews:
        raise InputError("No interview is in that split. A split is 'train', 'dev' or 'test'.")
    known = seen_in(bundle.manifest.fingerprints, interviews)
    ids = [interview.id for interview, found in zip(interviews, known, strict=True) if found]
    fact = f"The model was fitted on {len(ids)} of these {len(interviews)} interviews, or on their groups"
    if ids and seen == "allow" and recalibrating:
        raise InputError(f"{fact}, so a calibration on them would be overconfident. Use --skip-seen.")
    if ids and seen == "refuse":
        raise InputError(
            f"{fact}: {some(ids)}. Its figures would flatter it. Use people whom it was not trained on, "
            "leave these out with --skip-seen (seen='skip'), or go on with --allow-seen (seen='allow')."
        )
    if seen == "skip":
        interviews = [interview for interview, found in zip(interviews, known, strict=True) if not found]
    if not interviews:
        raise InputError(f"{fact}, so nobody is left. Use people whom it was not trained on.")
    check_both_classes(interviews)
    consequence = "They are left out." if seen == "skip" else "These figures flatter it."
    return interviews, [f"{fact}. {consequence}"] if ids else []


def _baselines(
    everyone: Sequence[Interview], interviews: Sequence[Interview], policy: Policy, seed: int
) -> dict[str, list[Prediction]]:
    """They learn from the whole corpus, so that a small test split still shows a telling interviewer."""
    if smaller_class(everyone) < _FOLDS:
        return {}
    splits = cross_validation(everyone, _FOLDS, [seed])
    place = {interview.id: row for row, interview in enumerate(tested(everyone, splits))}
    return {
        name: [predictions[place[interview.id]] for interview in interviews]
        for name, predictions in baselines(everyone, splits, policy).items()
    }


def _cautions(interviews: Sequence[Interview], bundle: Bundle, prevalence: float) -> Iterator[str]:
    if not is_informative(bundle.manifest.calibration):
        yield UNINFORMATIVE
    share = labels_of(interviews).mean()
    if abs(share - prevalence) > _PREVALENCE_GAP:
        yield (
            f"{bundle.manifest.name} assumes that {prevalence:.0%} are positive, but here {share:.0%} are. "
            f"That worsens its Brier score and calibration. --prevalence {share:.2f} allows for it."
        )
