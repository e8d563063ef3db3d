"""From a corpus to a bundle's folder."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from heedful_export.corpus import in_one_split, load_corpus
from heedful_export.corpus.loading import Corpus
from heedful_export.destinations import check_bundle_folder
from heedful_export.evaluation import Measurement, is_informative
from heedful_export.evaluation.cards import UNINFORMATIVE
from heedful_export.progress import showing_progress
from heedful_export.training.describing import Findings
from heedful_export.training.fitting import fit_run
from heedful_export.training.options import Options
from heedful_export.training.parity import check_parity
from heedful_export.training.references import with_references
from heedful_runtime.bundle import Bundle

_PARITY_INTERVIEWS = 5


@dataclass(frozen=True)
class Trained:
    """The saved bundle, and the figures and warnings of its card."""

    bundle: Bundle
    evaluations: dict[str, Measurement]
    warnings: list[str]


def train(
    corpus: Corpus,
    arch: str,
    out: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    progress: bool = False,
    **options: Any,
) -> Trained:
    """Train, measure, check and save a model. `options` are the fields of Options.

    `corpus` is a path, or interviews from `load_corpus`. Rows marked `test` are only measured on. Rows
    marked `dev` are trained on, except with `paper`, where they are the validation data.
    """
    out = Path(out)
    chosen = Options(**options | {"arch": arch, "name": options.get("name") or out.resolve().name})
    check_bundle_folder(out, overwrite)
    interviews = load_corpus(corpus, labelled=False)
    test = [i for i in interviews if i.split == "test" and i.label is not None]
    known = [i for i in interviews if i.split != "test"]
    used = in_one_split(known) if chosen.paper else known
    validation = [i for i in used if i.split == "dev" and chosen.paper]
    training = [i for i in used if not (i.split == "dev" and chosen.paper)]
    with showing_progress(progress):
        run = fit_run(training, chosen, validation)
    check_parity(run.bundle, run.model.head, training[:_PARITY_INTERVIEWS])
    run = replace(run, bundle=with_references(run.bundle))
    findings = Findings(run, test, chosen, dev_copies=len(known) - len(used))
    bundle = run.bundle.changed(card=findings.card(run, training))
    bundle.save(out, replace=overwrite)
    warnings = findings.warnings + [UNINFORMATIVE] * (not is_informative(bundle.manifest.calibration))
    return Trained(bundle, findings.evaluations, warnings)
