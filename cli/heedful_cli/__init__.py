"""The `heedful` command. Data goes to standard output, and messages to standard error."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from heedful_runtime.errors import HeedfulError

# Each command's function, and the module that holds it.
_MODULES = {
    "score": "score",
    "report": "report",
    "train": "train",
    "evaluate": "evaluate",
    "compare": "compare",
    "models": "models",
    "check": "models",
    "rebuild": "rebuild",
}


class _Commands(TyperGroup):
    """Imports only the command that was asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:  # all, to suggest one after a typo
            single = typer.Typer(add_completion=False)
            single.command()(getattr(import_module(f"heedful_cli.{_MODULES[name]}"), name))
            self.add_command(typer.main.get_command(single))
        return super().get_command(ctx, cmd_name)


# Plain tracebacks: typer's own can print local variables, and with them a transcript.
app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Screen interview transcripts for signs of depression, offline. A screen is not a diagnosis."""


def main() -> None:
    sys.stderr = sys.stderr or io.StringIO()  # None if it was closed
    try:
        app()
    except HeedfulError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
    finally:
        gc.freeze()  # the collections at exit would take a tenth of a short run
