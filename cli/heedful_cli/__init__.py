"""The `heedful` command. Data goes to standard output, and messages to standard error."""

import sys

import typer

from heedful_cli.compare import compare
from heedful_cli.evaluate import evaluate
from heedful_cli.models import check, models
from heedful_cli.rebuild import rebuild
from heedful_cli.report import report
from heedful_cli.score import score
from heedful_cli.train import train
from heedful_runtime.errors import HeedfulError

# Plain tracebacks: typer's own can print local variables, and with them a transcript.
app = typer.Typer(
    help="Screen interview transcripts for signs of depression, offline. A screen is not a diagnosis.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(score)
app.command()(report)
app.command()(train)
app.command()(evaluate)
app.command()(compare)
app.command()(models)
app.command()(check)
app.command()(rebuild)


def main() -> None:
    try:
        app()
    except HeedfulError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
