"""`heedful score`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from heedful_cli.leaving import PIPE_CLOSED, abandon_standard_output, refuse
from heedful_cli.options import Model, Overwrite, Participant, Prevalence, SingleSpeaker


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    fhir = "fhir"


def score(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
    ],
    format: Annotated[
        Format | None, Option(help="By default a table; with -o, jsonl (csv for .csv, a table for .txt).")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", dir_okay=False, help="Write the rows here.")
    ] = None,
    model: Model = "default",
    participant: Participant = None,
    single_speaker: SingleSpeaker = False,
    prevalence: Prevalence = None,
    explain: Annotated[bool, Option("--explain", help="Find evidence even where that is slow.")] = False,
    subject: Annotated[
        str | None, Option(metavar="REFERENCE", help="For fhir: the person, such as Patient/123.")
    ] = None,
    jobs: Annotated[int, Option(metavar="N", min=1, max=256, help="Processes to score in.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send the transcripts to this Dask cluster to be scored.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the output of a run that stopped.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Screen transcripts. Exits 1 if any input failed; the outcome never sets the exit code."""
    from heedful.batch.options import Options
    from heedful.batch.output import OutputError
    from heedful.batch.rows import RefusedError
    from heedful.batch.run import run

    options = Options(
        paths=paths,
        format=format and format.value,
        output=None if output == Path("-") else output,
        model=model,
        participant=participant,
        single_speaker=single_speaker,
        prevalence=prevalence,
        explain=explain,
        subject=subject,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        overwrite=overwrite,
    )
    try:
        summary = run(options)
    except RefusedError as error:
        refuse(error)
    except BrokenPipeError:
        abandon_standard_output()
        raise typer.Exit(PIPE_CLOSED) from None
    except OutputError:
        abandon_standard_output()
        raise
    raise typer.Exit(1 if summary.failed else 0)
