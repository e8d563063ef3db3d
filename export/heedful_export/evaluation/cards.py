"""The model card: a bundle and its measurements, as Markdown."""

from collections.abc import Iterator, Mapping, Sequence

from heedful_export.evaluation import tables
from heedful_export.evaluation.calibration import is_informative
from heedful_export.evaluation.measurement import Measurement
from heedful_export.evaluation.tables import escaped
from heedful_runtime.bundle import Bundle
from heedful_runtime.calibration import probability_of
from heedful_runtime.manifest import Calibration, Manifest

_USE = (
    "It screens an interview transcript for signs of depression, to support a clinician's "
    "judgement. It does not diagnose. A `not_elevated` outcome, or the absence of a self-harm flag, rules "
    "nothing out. Check it on your own people with `heedful evaluate` before you rely on it."
)
_NOT_VALIDATED = "**This model is not validated on spoken clinical interviews.**"
UNINFORMATIVE = (
    "The held-out scores did not rise with the label, so the model leaves everyone undecided. Do not use it."
)


def card(
    bundle: Bundle,
    evaluations: Mapping[str, Measurement] | None = None,
    *,
    summary: str = "",
    method: str = "",
    baselines: Mapping[str, Measurement] | None = None,
    credits: Sequence[str] = (),
    sections: Mapping[str, str] | None = None,
) -> str:
    """Describe a bundle. `summary`, `method`, `credits` and the bodies of `sections` are Markdown.

    The first of `evaluations` also shows its subgroups. `method` says how the figures were obtained.
    """
    manifest = bundle.manifest
    blocks = [f"# {escaped(manifest.name)}", summary, _USE, _NOT_VALIDATED]
    if not is_informative(manifest.calibration):
        blocks.append(f"**{UNINFORMATIVE}**")
    blocks += [_facts(bundle), "## Evaluation", method, *_results(evaluations or {}, baselines or {})]
    for title, body in (sections or {}).items():
        blocks += [f"## {title}", body]
    if credits:
        blocks += ["## Data and credits", "\n".join(f"- {credit}" for credit in credits)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def thresholds_of(calibration: Calibration) -> str:
    """The two thresholds in words, as probabilities."""
    if not is_informative(calibration):
        return "none: every scored interview is indeterminate"
    lower, upper = (
        probability_of(ratio, Calibration(), calibration.prevalence)
        for ratio in (calibration.lower, calibration.upper)
    )
    return (
        f"not elevated below a probability of {lower:.2f}, elevated from {upper:.2f}, "
        f"at a prevalence of {calibration.prevalence:.2f}"
    )


def _facts(bundle: Bundle) -> str:
    manifest, phq = bundle.manifest, bundle.manifest.calibration.phq
    facts = {
        "Architecture": manifest.arch,
        "Size": f"{bundle.size / 1e6:.1f} MB with its parts",
        "Licence": manifest.licence,
        "Thresholds": thresholds_of(manifest.calibration),
        "Questionnaire estimate": f"{phq.scale}, with an interval for {phq.coverage:.0%}" if phq else "none",
        "Abstains": ", or ".join(_gates(manifest)),
    }
    return "\n".join(f"- {name}: {escaped(fact)}" for name, fact in facts.items())


def _gates(manifest: Manifest) -> Iterator[str]:
    yield f"below {max(manifest.lengths.minimum, 1)} participant words"
    if manifest.english_only:
        yield "if the text is not English"
    if manifest.relevance:
        yield "if nothing said bears on mood"


def _results(evaluations: Mapping[str, Measurement], baselines: Mapping[str, Measurement]) -> Iterator[str]:
    if not evaluations:
        yield "This model has not been evaluated."
        return
    name, first = next(iter(evaluations.items()))
    shown = [
        tables.metrics_table(
            "",
            evaluations,
            tables.SCREENING,
            ("auc", "sensitivity", "specificity"),
            tables.SCREENING_NOTE,
            True,
        ),
        tables.metrics_table(
            "With everyone classified, and the questionnaire estimate",
            evaluations,
            (*tables.FORCED_CHOICE, "phq_mae", "phq_coverage"),
            (),
        ),
        tables.metrics_table("Baselines", baselines, ("auc", "macro_f1"), ("auc",)),
        tables.subgroup_table(f"Subgroups: {escaped(name)}", first, ("auc",)),
    ]
    for table in shown:
        if table.rows:
            yield from (table.title and f"### {table.title}", table.markdown(), table.note)
