"""What JLPC owes to its categories and to its entropy term (Rinaldi et al. 2020, section 4.4)."""

from heedful_export.analyses.study import Study
from heedful_export.evaluation.measurement import measure
from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.tables import metrics_table

_VARIANTS = {"without the entropy term": {"entropy": 0}, "without categories": {"categories": 1}}


def ablation(study: Study) -> Section:
    assert study.refit
    measured = {}
    for name, changes in {"whole model": {}, **_VARIANTS}.items():
        runs = (
            [study.refit(split, {"settings": changes}) for split in study.splits] if changes else study.runs
        )
        interviews = [interview for run in runs for interview in run.test]
        measured[name] = measure(interviews, [found for run in runs for found in run.predictions], by=())
    table = metrics_table("", measured, ("auc", "f1_positive", "f1_negative", "macro_f1"))
    note = "Each variant is trained on the same splits, and measured on their test parts."
    return Section.of(f"Ablation: {study.name}", [table], note)
