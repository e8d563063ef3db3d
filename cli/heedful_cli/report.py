"""`heedful report`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from heedful_cli.leaving import PIPE_CLOSED, abandon_standard_output, refuse
from heedful_cli.options import Model, Overwrite, Participant, Prevalence, SingleSpeaker
from heedful_runtime.errors import HeedfulError

_STREAM = Path("-")


def report(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A transcript, or - for standard input.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write, or - for standard output.")
    ] = _STREAM,
    model: Model = "default",
    participant: Participant = None,
    single_speaker: SingleSpeaker = False,
    prevalence: Prevalence = None,
    id: Annotated[
        str | None, Option("--id", metavar="ID", help="The interview to take from a file of several.")
    ] = None,
    title: Annotated[
        str | None, Option(help="Names the interview on the page. By default its id or its file's name.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Explain one interview's result in a self-contained HTML page. The page holds the transcript."""
    import heedful
    from heedful.reporting import files

    source = None if path == _STREAM else path
    if output != _STREAM and (refusal := files.refusal(output, source, overwrite)):
        refuse(refusal)
    try:
        scorer = heedful.Scorer(model, prevalence=prevalence)
    except HeedfulError as error:
        refuse(error)
    transcript = files.read_one(source, id, participant, single_speaker)
    if title is None:
        title = transcript.id or (source.name if source else "")
    html = heedful.report(transcript, scorer, title=title)
    if output == _STREAM:
        _print(html)
    else:
        files.save(html, output, overwrite)
        typer.echo(f"Wrote {output}", err=True)


def _print(html: str) -> None:
    try:
        typer.echo(html.encode(), nl=False)
    except OSError as error:
        abandon_standard_output()
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(PIPE_CLOSED) from None
        raise HeedfulError(f"Cannot write the page: {error.strerror}. It is incomplete.") from None
