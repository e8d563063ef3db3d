"""`heedful evaluate`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from heedful_cli.corpus_options import (
    Analysis,
    By,
    CorpusPath,
    Html,
    Json,
    Labels,
    Quotes,
    Seed,
    check_quotes,
    checking_usage,
)
from heedful_cli.options import Model, Participant, SingleSpeaker


class SplitName(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise typer.BadParameter("Give a share between 0 and 1, such as 0.1 for 10%.")
    return value


def evaluate(
    corpus: CorpusPath,
    model: Model = "default",
    json: Json = None,
    html: Html = None,
    split: Annotated[SplitName | None, typer.Option(help="Measure only this split.")] = None,
    skip_seen: Annotated[
        bool, typer.Option("--skip-seen", help="Leave out people whom the model was trained on.")
    ] = False,
    allow_seen: Annotated[
        bool, typer.Option("--allow-seen", help="Measure them too, which flatters the model.")
    ] = False,
    prevalence: Annotated[
        float | None, typer.Option(callback=_share, help="The share of positives that probabilities assume.")
    ] = None,
    by: By = None,
    analysis: Annotated[
        list[Analysis] | None, typer.Option(metavar="NAME", help="Add length, categories, topics or all.")
    ] = None,
    quotes: Quotes = False,
    recalibrate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a copy that is calibrated on this corpus.")
    ] = None,
    sensitivity: Annotated[float | None, typer.Option(help="The copy's target sensitivity.")] = None,
    specificity: Annotated[float | None, typer.Option(help="The copy's target specificity.")] = None,
    undecided: Annotated[
        float | None, typer.Option(help="Or the share that the copy leaves undecided. Default: 0.25.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a bundle that is in DIR.")] = False,
    labels: Labels = None,
    participant: Participant = None,
    single_speaker: SingleSpeaker = False,
    seed: Seed = 0,
) -> None:
    """Measure a model on labelled interviews, and recalibrate it if asked."""
    check_quotes(quotes, html)
    if skip_seen and allow_seen:
        raise typer.BadParameter("Give either --skip-seen or --allow-seen.")
    if not recalibrate and (sensitivity, specificity, undecided) != (None, None, None):
        raise typer.BadParameter("New thresholds go into a copy of the model. Add --recalibrate DIR.")
    from heedful_export import evaluation
    from heedful_export.corpus import load_corpus
    from heedful_export.evaluation.output import Output
    from heedful_export.progress import showing_progress

    with checking_usage():
        policy = evaluation.Policy(sensitivity, specificity, undecided)
    output = Output(json, html)
    output.check([corpus, labels, Path(model), recalibrate])
    with showing_progress():
        results = evaluation.evaluate(
            load_corpus(corpus, labels, participant=participant, single_speaker=single_speaker),
            model,
            split=split.value if split else None,
            seen="skip" if skip_seen else "allow" if allow_seen else "refuse",
            prevalence=prevalence,
            by=by or (),
            analyses=[name.value for name in analysis or ()],
            quotes=quotes,
            recalibrate=recalibrate,
            policy=policy,
            overwrite=overwrite,
            seed=seed,
        )
    typer.echo(output.shown(results))
    output.write(results)
    if recalibrate:
        typer.echo(f"Wrote the recalibrated copy to {recalibrate}.", err=True)
