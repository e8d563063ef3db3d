"""The tables and charts that every set of results opens with."""

from collections.abc import Mapping, Sequence

from heedful_export.evaluation.measurement import Measurement
from heedful_export.evaluation.sections import Chart, Section
from heedful_export.evaluation.significance import Difference, p_text
from heedful_export.evaluation.tables import (
    FORCED_CHOICE,
    SCREENING_NOTE,
    Table,
    metrics_table,
    subgroup_table,
)

_MOST_CURVES = 5


def summary_of(
    models: Mapping[str, Measurement], baselines: Mapping[str, Measurement], differences: Sequence[Difference]
) -> list[Section]:
    everything = {**models, **baselines}
    leaders = sorted(models, key=lambda name: -models[name].metrics["auc"].value)[:_MOST_CURVES]
    drawn = {name: found for name, found in everything.items() if name in leaders or name in baselines}
    best = f" (best {_MOST_CURVES} models)" if len(models) > _MOST_CURVES else ""
    screening: list[Table | Chart] = [
        metrics_table("", everything, ("auc", "brier", "sensitivity", "specificity"), note=SCREENING_NOTE),
        metrics_table("Decisions", everything, ("ppv", "npv", "undecided", "insufficient")),
        metrics_table(
            "Counting the undecided as missed", everything, ("sensitivity_overall", "specificity_overall")
        ),
        metrics_table(
            "Questionnaire estimate",
            {name: found for name, found in models.items() if "phq_mae" in found.metrics},
            ("phq_mae", "phq_coverage"),
        ),
        Chart.of(f"ROC{best}", "1 - specificity", "Sensitivity", {n: m.roc for n, m in drawn.items()}, "roc"),
        Chart.of(
            f"Calibration{best}",
            "Predicted probability",
            "Observed share of positives",
            {name: found.calibration for name, found in drawn.items() if name in models},
            "calibration",
        ),
    ]
    forced = metrics_table(
        "",
        everything,
        FORCED_CHOICE,
        ("macro_f1",),
        "The cut lies midway between the two thresholds, and an abstention counts as negative.",
    )
    sections = [
        Section.of("Screening", screening),
        Section.of("With everyone classified", [forced]),
        Section.of("Differences in AUC", [_differences(leaders[0], differences)]),
        Section.of("Subgroups", [subgroup_table(name, found) for name, found in models.items()]),
    ]
    return [section for section in sections if section.tables]


def _differences(leader: str, differences: Sequence[Difference]) -> Table:
    return Table.of(
        "",
        ("First", "Second", "First less second", "p", "p, Holm"),
        (
            (found.first, found.second, f"{found.auc:+.3f}", p_text(found.p), p_text(found.p_holm))
            for found in differences
            if leader in (found.first, found.second)
        ),
        f"A paired bootstrap test, shown for the highest AUC. Holm's correction allows for all "
        f"{len(differences)} pairs, which the JSON holds.",
    )
