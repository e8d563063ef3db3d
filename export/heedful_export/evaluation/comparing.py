"""Architectures, trained and measured on the same splits."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from heedful_export.corpus import check_trainable, load_corpus
from heedful_export.corpus.loading import Corpus
from heedful_export.evaluation.baselines import baselines
from heedful_export.evaluation.calibration import DEFAULT_POLICY, Policy
from heedful_export.evaluation.protocols import PROTOCOLS, Request
from heedful_export.evaluation.results import Results
from heedful_export.evaluation.splits import subset, tested
from heedful_export.evaluation.subgroups import fields_in
from heedful_export.progress import progress
from heedful_runtime.errors import InputError


def compare(
    corpus: Corpus,
    archs: Sequence[str] = (),
    *,
    protocol: str = "cv",
    encoder: str | os.PathLike[str] | None = None,
    epochs: int | None = None,
    folds: int | None = None,
    seeds: int | None = None,
    seed: int = 0,
    people: int | None = None,
    calibrate: bool = True,
    relevance: bool = False,
    settings: Mapping[str, Any] | None = None,
    by: Sequence[str] = (),
    analyses: Collection[str] = (),
    quotes: bool = False,
) -> Results:
    """Train each architecture on each split of a protocol, and measure it on the people held out.

    archs: names, or "all"; by default those of the protocol's paper.
    seeds: how many times to repeat, counting up from `seed`.
    people: use only so many, drawn at random.
    settings: changes to every architecture's training Settings.
    """
    from heedful_export.training import ARCHITECTURES  # first, for its message about a missing extra

    # isort: split
    from heedful_export.analyses import Analyses, Study
    from heedful_export.encoders import Choice
    from heedful_export.evaluation.runner import Runner

    if protocol not in PROTOCOLS:
        raise InputError(f"Unknown protocol. Use one of: {', '.join(PROTOCOLS)}.")
    archs = [archs] if isinstance(archs, str) else list(dict.fromkeys(archs or PROTOCOLS[protocol].archs))
    archs = list(ARCHITECTURES) if "all" in archs else archs
    if not archs:
        raise InputError(f"Name the architectures to compare: all, or some of {', '.join(ARCHITECTURES)}.")
    if seed < 0 or any(count is not None and count < 1 for count in (folds, seeds, people)):
        raise InputError("folds, seeds and people must be at least 1, and seed at least 0.")
    found = Analyses(analyses, archs, trains=True, quotes=quotes)
    everyone = load_corpus(corpus)
    interviews = subset(everyone, people, seed) if people else everyone
    check_trainable(interviews)
    fields = fields_in(interviews, by)
    encoder = os.fspath(encoder) if encoder else None
    choice = Choice.named(encoder) if encoder else None
    tunable = bool(choice and choice.kind == "hugging face" and not choice.words_only)
    request = Request(encoder, tunable, epochs, folds, seeds, seed, calibrate, relevance, settings or {})
    plan = PROTOCOLS[protocol](interviews, request)
    runner = Runner(plan, archs)
    found.check(plan.interviews, plan.splits)

    test, validation = {}, {}
    for arch in progress(archs, description="Architectures"):
        runs = []
        for number, split in enumerate(progress(plan.splits, description=arch)):
            run = runner(arch, split, {})
            runs.append(run if found.reads(number) else replace(run, bundle=None))
        test[arch] = [prediction for run in runs for prediction in run.predictions]
        validation[arch] = [prediction for run in runs for prediction in run.validation]
        found.add(
            Study(arch, arch, plan.interviews, runs, runner.cache.memo, plan.splits, partial(runner, arch))
        )

    beside = baselines(
        plan.interviews, plan.splits, DEFAULT_POLICY if plan.calibrates else Policy(undecided=0)
    )
    drawn = f"A random subset of the corpus's {len(everyone)} interviews: " * (
        len(interviews) < len(everyone)
    )
    unread = [
        f"{arch} found nothing to read in {count} of {len(own)} test cases. They count as negative."
        for arch, own in test.items()
        if (count := sum(prediction.raw is None for prediction in own))
    ]
    return Results.of(
        tested(plan.interviews, plan.splits),
        test,
        beside,
        fields,
        seed,
        warnings=unread,
        command="compare",
        title=plan.title,
        method=drawn + plan.method(),
        settings={
            "protocol": protocol,
            "encoders": {arch: str(options.choice) for arch, options in runner.options.items()},
            "runs": len(plan.splits),
            "seeds": list(plan.seeds),
            "epochs": epochs,
            "people": people,
            "calibrate": plan.calibrates,
            "relevance": relevance,
            "settings": {name: str(value) for name, value in request.settings.items()} or None,
        },
        departures=tuple(plan.departures(archs)),
        paper=plan.paper(test | beside, validation),
        analyses=found.sections(plan.interviews),
        quotes=found.quotes,
    )
