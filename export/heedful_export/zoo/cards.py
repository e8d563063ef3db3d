"""What a zoo model's card says beyond any bundle's."""

from collections import Counter
from collections.abc import Mapping, Sequence

from heedful_export.evaluation import Measurement, card
from heedful_export.evaluation.tables import Table
from heedful_export.zoo.behaviour import Case, behaviour_of, safety_of
from heedful_export.zoo.crossing import FOLDS
from heedful_export.zoo.encoder_parity import Parity
from heedful_export.zoo.recipes import Recipe
from heedful_export.zoo.workshop import Workshop
from heedful_runtime.bundle import Bundle
from heedful_runtime.pipeline import Pipeline

_PEOPLE = (
    "The people are the 379 of the mood corpus, who typed their answers and filled in the PHQ-9; 55% score "
    "10 or more. Each row gives the same people in another form (see docs/zoo.md), scored through the "
    "exported int8 model. Brier scores are at the corpus's prevalence."
)
_CROSSED = (
    f"{FOLDS}-fold cross-validation by person. The encoder and the head are retrained in each fold. Each "
    "fold's calibration and thresholds come from the out-of-fold scores of the other folds' people. The "
    "recipe was chosen by looking at this corpus, so expect somewhat less on new people."
)
_EXTERNAL = (
    "An external test: nothing in this model was fitted on these people, though the zoo's design was "
    "chosen with them in view. With no questionnaire scores to calibrate on, its probabilities and its "
    "interval assume that the estimate errs by 5 points (one standard deviation). Recalibrate it with "
    "`heedful evaluate`."
)
_MOOD_CREDIT = (
    "Mood corpus: `dep_wor_data` of the R package topics (Ackermann, Gu and Kjell; "
    "doi:10.5281/zenodo.11165378), GPL-3.0."
)
_CREDITS = (
    "GP visits: PriMock57 (Papadopoulos Korfiatis et al. 2022), CC BY 4.0.",
    "Clinic exchanges: MTS-Dialog (Ben Abacha et al. 2023), CC BY 4.0.",
    "Chats: PersuasionForGood (Wang et al. 2019), Apache-2.0.",
    "Journals: Lemotif (Li and Parikh 2019), MIT.",
    "Tokenizer, token table and first weights: sentence-transformers/all-MiniLM-L6-v2, Apache-2.0.",
    "Teachers: sentence-transformers/all-mpnet-base-v2, Apache-2.0, and intfloat/e5-base-v2, MIT.",
    "This project's training text, which is model-written and model-labelled.",
)


def zoo_card(
    bundle: Bundle,
    recipe: Recipe,
    workshop: Workshop,
    measured: Mapping[str, Measurement],
    baselines: Mapping[str, Measurement],
    parity: Parity | None,
) -> str:
    pipeline = Pipeline(bundle)
    sections = {
        "Ordinary GP visits": _visits(pipeline, workshop),
        "Self-harm flags": _flags(pipeline, workshop),
        "Hard cases": _hard_cases(behaviour_of(pipeline, workshop.zoo / "behaviour.jsonl")),
    }
    if parity:
        sections["Export"] = (
            f"On six answers, probabilities differ from torch's by at most {parity.fp32:.0e} in fp32. In "
            f"int8, as shipped, they differ by {parity.int8_mean:.3f} on average and {parity.int8:.3f} at "
            f"most, and AUC by {parity.int8_auc:.4f}."
        )
    return card(
        bundle,
        measured,
        summary=recipe.summary,
        method=f"{_PEOPLE}\n\n{_CROSSED if recipe.sees_mood else _EXTERNAL}",
        baselines=baselines,
        credits=(_MOOD_CREDIT + ("" if recipe.sees_mood else " Used for testing only."), *_CREDITS),
        sections=sections,
    )


def _visits(pipeline: Pipeline, workshop: Workshop) -> str:
    results = [pipeline.analyse(visit.turns).result for visit in workshop.corpora.unseen_visits]
    outcomes = ", ".join(
        f"{count} `{name}`" for name, count in Counter(r.outcome for r in results).most_common()
    )
    elevated, flagged = sum(r.outcome == "elevated" for r in results), sum(bool(r.flags) for r in results)
    return (
        f"Of {len(results)} spoken visits about a physical complaint, none of them trained on, {elevated} "
        f"came out `elevated` and {flagged} flagged. The outcomes: {outcomes}. The gates and the screen "
        "were adjusted with these visits in view."
    )


def _flags(pipeline: Pipeline, workshop: Workshop) -> str:
    people = workshop.corpora.mood
    flagged = Counter(person.label for person in people if pipeline.tally(person.turns, {}).disclosures)
    totals = Counter(person.label for person in people)
    return (
        f"The screen flags {flagged[0]} of the {totals[0]} people who score under 10, and {flagged[1]} of "
        f"the {totals[1]} who score 10 or more. The corpus has no labels for self-harm, so how many "
        "real disclosures it misses is unknown.\n\nThe exchanges below are model-written and "
        "model-labelled, so they flatter it. It was not trained on them, but half of them guided its design."
        f"\n\n{_passes(safety_of(pipeline, workshop.zoo))}"
    )


def _passes(cases: Sequence[Case]) -> str:
    totals, passed = Counter(case.kind for case in cases), Counter(case.kind for case in cases if case.passed)
    rows = ((kind, f"{passed[kind]} of {total}") for kind, total in totals.items())
    return Table.of("", ("Kind", "Passed"), rows).markdown()


def _hard_cases(cases: Sequence[Case]) -> str:
    return (
        f"It passes {sum(case.passed for case in cases)} of {len(cases)} invented interviews that it was "
        "not trained on. They are model-written and model-labelled: a check for known kinds of mistake, "
        f"not evidence of accuracy.\n\n{_passes(cases)}"
    )
