"""`heedful compare`"""

from enum import StrEnum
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
from heedful_cli.options import Participant, SingleSpeaker


class ProtocolName(StrEnum):
    CV = "cv"
    JLPC = "jlpc"
    MULTI_VIEW = "multi-view"


def compare(
    corpus: CorpusPath,
    # An option takes one value, so the names after the first arrive as arguments.
    more_archs: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="[--arch NAME...]")] = None,
    arch: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help="Architectures, or all. Default: the paper's.")
    ] = None,
    protocol: Annotated[ProtocolName, typer.Option(help="Cross-validation, or a paper's.")] = ProtocolName.CV,
    json: Json = None,
    html: Html = None,
    encoder: Annotated[str | None, typer.Option(help="As for train. Default: the protocol's.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="For every architecture.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, help="For cv. Default: 5.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Repeats. Default: 1, or the paper's.")] = None,
    seed: Seed = 0,
    people: Annotated[int | None, typer.Option(min=1, help="Use only so many, drawn at random.")] = None,
    calibrate: Annotated[
        bool, typer.Option(help="For cv. --no-calibrate fits once a fold, not five times.")
    ] = True,
    relevance: Annotated[
        bool, typer.Option("--relevance", help="For cv. Weigh passages by relevance.")
    ] = False,
    by: By = None,
    analysis: Annotated[
        list[Analysis] | None,
        typer.Option(metavar="NAME", help="Add categories, ablation, topics, learning, length or all."),
    ] = None,
    quotes: Quotes = False,
    labels: Labels = None,
    participant: Participant = None,
    single_speaker: SingleSpeaker = False,
) -> None:
    """Train architectures on the same splits, and measure them on the people held out."""
    check_quotes(quotes, html)
    archs = [name for given in [*(arch or []), *(more_archs or [])] for name in given.split(",")]
    if not archs and protocol is ProtocolName.CV:
        raise typer.BadParameter("Name the architectures to compare, or all.", param_hint="--arch")
    import heedful_export.training  # noqa: F401 (first, so that a missing extra is named as `export`)
    from heedful_export import evaluation
    from heedful_export.corpus import load_corpus
    from heedful_export.evaluation.output import Output
    from heedful_export.heads import architecture
    from heedful_export.progress import showing_progress

    with checking_usage():
        for name in set(archs) - {"all"}:
            architecture(name)
    output = Output(json, html)
    output.check([corpus, labels])
    with showing_progress():
        results = evaluation.compare(
            load_corpus(corpus, labels, participant=participant, single_speaker=single_speaker),
            archs,
            protocol=protocol.value,
            encoder=encoder,
            epochs=epochs,
            folds=folds,
            seeds=seeds,
            seed=seed,
            people=people,
            calibrate=calibrate,
            relevance=relevance,
            by=by or (),
            analyses=[name.value for name in analysis or ()],
            quotes=quotes,
        )
    typer.echo(output.shown(results))
    output.write(results)
