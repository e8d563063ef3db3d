"""How a command ends when it cannot go on."""

import os
import sys
from typing import NoReturn

import typer

PIPE_CLOSED = 141  # as a shell reports SIGPIPE


def refuse(reason: object) -> NoReturn:
    """Wrong usage. Not BadParameter, whose box would break paths over lines."""
    typer.echo(f"Error: {reason}", err=True)
    raise typer.Exit(2) from None


def abandon_standard_output() -> None:
    """Else Python flushes it again on exit, and complains."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
