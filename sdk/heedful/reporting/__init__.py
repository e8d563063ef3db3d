"""One self-contained HTML page about one interview, for a clinician."""

import os
from pathlib import Path

from heedful.reading import Source, as_transcript
from heedful.scorer import Scorer, default_scorer
from heedful_runtime.errors import InputTypeError


def report(
    transcript: Source,
    scorer: Scorer | None = None,
    *,
    participant: str | None = None,
    single_speaker: bool = False,
    title: str | None = None,
) -> str:
    """The page as text. Unlike a result, it holds the whole transcript: store it as you would that.

    `title` names the interview on the page. By default it is the interview's id, else its file's name.
    """
    from heedful.reporting.page import page

    if not isinstance(scorer, Scorer | None):
        raise InputTypeError(f"report takes a Scorer, such as Scorer('tiny'), not {type(scorer).__name__}.")
    interview = as_transcript(transcript, participant=participant, single_speaker=single_speaker)
    if title is None:
        title = interview.id or (Path(transcript).name if isinstance(transcript, os.PathLike) else "")
    return page(interview, scorer or default_scorer(), title)
