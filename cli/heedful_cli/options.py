"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[str, Option(help="A zoo name or a bundle's folder.")]
Participant = Annotated[str | None, Option(metavar="NAME", help="The speaker to screen.")]
SingleSpeaker = Annotated[
    bool, Option("--single-speaker", help="Take text with no speakers as one person's own words.")
]
Prevalence = Annotated[
    float | None, Option(metavar="P", help="The share of positives among those screened, such as 0.1.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an existing output.")]
