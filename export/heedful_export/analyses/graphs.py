"""Topics and learning curves (Agarwal et al. 2024, figures 5 and 3)."""

from collections.abc import Mapping, Sequence

import numpy as np

from heedful_export.analyses.study import Study
from heedful_export.corpus import check_trainable, rows_of
from heedful_export.evaluation.sections import Chart, Section
from heedful_export.evaluation.splits import Split, with_validation
from heedful_export.evaluation.tables import Cell, Table
from heedful_runtime.errors import InputError
from heedful_runtime.keywords import Topics
from heedful_runtime.transcript import Interview

_WORDS_SHOWN = 8


def topics(study: Study) -> Section:
    bundle = study.runs[0].bundle
    assert bundle and bundle.manifest.graph
    parts = bundle.manifest.graph.topics
    views = ("Interviewer", "Participant") if len(parts) == 2 else ("Both speakers",)
    tables = []
    for view, part in zip(views, parts, strict=True):
        model = Topics(bundle.parts.arrays(part))
        rows = (
            (number, ", ".join(model.words[i] for i in np.argsort(-weights)[:_WORDS_SHOWN] if weights[i] > 0))
            for number, weights in enumerate(model.components, 1)
            if weights.any()
        )
        tables.append(Table.of(view, ("Topic", "Strongest words"), rows))
    note = "The NMF topics of one fitted model. They hold only words that at least five people used."
    return Section.of(f"Topics: {study.name}", tables, note)


def curve_split(corpus: Sequence[Interview], splits: Sequence[Split]) -> Split | None:
    """The split of one more fit, if `splits` have no validation data. Refuses one that is too small."""
    if splits[0].validation is not None:
        return None
    split = with_validation(corpus, splits[0])
    try:
        check_trainable(rows_of(corpus, split.train))
    except InputError as error:
        raise InputError(
            "The learning analysis trains on four fifths of a fold's training part, which is too small. "
            f"{error} Or leave that analysis out."
        ) from None
    return split


def mean_curve(study: Study) -> list[list[float]]:
    """Each epoch's training loss and validation macro-F1, averaged over the runs. NaN stands for none."""
    runs = study.runs
    if study.refit and (split := curve_split(study.corpus, study.splits)):
        runs = [study.refit(split, {"calibrate": False})]
    epochs = min(len(run.curve) for run in runs)
    curves = np.array([[point[1:] for point in run.curve[:epochs]] for run in runs], float)
    means: list[list[float]] = curves.mean(axis=0).tolist()
    return means


def learning_curves(curves: Mapping[str, list[list[float]]]) -> Section:
    """`curves` holds each model's `mean_curve`."""
    losses = {name: list(enumerate((loss for loss, _ in own), 1)) for name, own in curves.items()}
    f1s = {
        name: [(e, f1) for e, (_, f1) in enumerate(own, 1) if not np.isnan(f1)]
        for name, own in curves.items()
    }
    best = {name: max(own, key=lambda point: point[1], default=(None, None)) for name, own in f1s.items()}
    rows: list[tuple[Cell, ...]] = [(name, len(own), own[-1][0], *best[name]) for name, own in curves.items()]
    note = (
        "Means over the runs. Cross-validation has no validation data, so its curves come from one more fit, "
        "on four fifths of the first fold's training people."
    )
    items: list[Table | Chart] = [
        Table.of("", ("", "Epochs", "Last loss", "Best epoch", "Its macro-F1"), rows),
        Chart.of("Validation macro-F1", "Epoch", "Macro-F1", f1s),
        Chart.of("Training loss", "Epoch", "Loss", losses),
    ]
    return Section.of("Learning curves", items, note)
