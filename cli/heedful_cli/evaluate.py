"""`heedful evaluate`, and the options that `heedful compare` shares with it."""

from pathlib import Path
from typing import Annotated

import typer

from heedful_cli.options import Participant, SingleSpeaker

CorpusPath = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="JSON Lines, a folder with a labels table, or a DAIC folder.")
]
Labels = Annotated[Path | None, typer.Option(help="A table of labels by id.")]
Json = Annotated[Path | None, typer.Option(help="Write the results as JSON; - for standard output.")]
Html = Annotated[Path | None, typer.Option(help="Write one self-contained page with plots.")]
By = Annotated[
    list[str] | None, typer.Option(help="A meta field to make subgroups by. Default: gender, sex and age.")
]
Quotes = Annotated[
    bool, typer.Option("--quotes", help="Put prompts, and the responses behind errors, into the page.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="For the splits and the bootstrap.")]


def check_quotes(quotes: bool, html: Path | None) -> None:
    if quotes and not html:
        raise typer.BadParameter("Quotes appear only in the page. Add --html FILE.", param_hint="--quotes")


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise typer.BadParameter("Give a share between 0 and 1, such as 0.1 for 10%.")
    return value


def evaluate(
    corpus: CorpusPath,
    model: Annotated[str, typer.Option(help="A zoo name or a bundle's folder.")] = "default",
    json: Json = None,
    html: Html = None,
    split: Annotated[str | None, typer.Option(help="Measure only this split: train, dev or test.")] = None,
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
    analysis: Annotated[list[str] | None, typer.Option(help="Add length, categories, topics or all.")] = None,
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
    from heedful_runtime.errors import InputError

    try:
        policy = evaluation.Policy(sensitivity, specificity, undecided)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    output = Output(json, html)
    output.check([corpus, labels, Path(model), recalibrate])
    with showing_progress():
        results = evaluation.evaluate(
            load_corpus(corpus, labels, participant=participant, single_speaker=single_speaker),
            model,
            split=split,
            seen="skip" if skip_seen else "allow" if allow_seen else "refuse",
            prevalence=prevalence,
            by=by or (),
            analyses=analysis or (),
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
