"""What `train`, `evaluate` and `compare` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from heedful_cli.leaving import refuse
from heedful_runtime.errors import InputError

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


class Analysis(StrEnum):
    CATEGORIES = "categories"
    ABLATION = "ablation"
    TOPICS = "topics"
    LEARNING = "learning"
    LENGTH = "length"
    ALL = "all"


@contextmanager
def checking_usage() -> Iterator[None]:
    """An option that the library refuses is wrong usage, which exits 2."""
    try:
        yield
    except InputError as error:
        refuse(error)
