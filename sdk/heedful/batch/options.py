"""What a run was asked to do, and the requests that are refused before it starts."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from heedful.batch.inputs import STANDARD_INPUT, Inputs, is_among, status_of
from heedful.batch.journal import Journal
from heedful.batch.rows import RefusedError, printable
from heedful.fhir import checked
from heedful.scorer import Scorer
from heedful_runtime.errors import HeedfulError

_FORMAT_BY_SUFFIX = {".csv": "csv", ".txt": "table"}


@dataclass(frozen=True)
class Options:
    """The options of `heedful score`, under their names there."""

    paths: Sequence[str]
    format: str | None = None
    output: Path | None = None
    model: str = "default"
    participant: str | None = None
    single_speaker: bool = False
    prevalence: float | None = None
    explain: bool = False
    subject: str | None = None
    jobs: int = 1
    scheduler: str | None = None
    resume: bool = False
    overwrite: bool = False

    @property
    def format_name(self) -> str:
        by_output = _FORMAT_BY_SUFFIX.get(self.output.suffix.lower(), "jsonl") if self.output else "table"
        return self.format or by_output

    @property
    def results_file(self) -> Path | None:
        """The output, unless it is a stream such as /dev/stdout or a named pipe."""
        path = self.output
        if path and os.path.exists(path) and (not status_of(path) or is_among(path, [status_of(sys.stdout)])):  # noqa: PTH110
            return None
        return path

    def inputs(self) -> Inputs:
        return Inputs(self.paths, self.participant, self.single_speaker)

    def scorer(self) -> Scorer:
        """The model, once the options are known to fit together."""
        try:
            self._check_combination()
            self._check_output()
            if self.subject is not None:
                checked(self.subject)
            return Scorer(self.model, prevalence=self.prevalence)
        except HeedfulError as error:
            raise RefusedError(str(error)) from None

    def settings(self, scorer: Scorer) -> dict[str, object]:
        """Everything besides its input that shapes a row."""
        return {
            "--model": scorer.model.hash,
            "--format": self.format_name,
            "--prevalence": scorer.prevalence,
            "--participant": self.participant,
            "--single-speaker": self.single_speaker,
            "--explain": self.explain,
            "--subject": self.subject,
        }

    def _check_combination(self) -> None:
        faults = {
            "Standard input (-) can be read only once.": self.paths.count(STANDARD_INPUT) > 1,
            "Standard input (-) is closed.": STANDARD_INPUT in self.paths and sys.stdin is None,
            "Standard output is closed. Add -o FILE.": not self.output and sys.stdout is None,
            "Give --participant or --single-speaker, not both.": self.participant and self.single_speaker,
            "--subject needs --format fhir.": self.subject is not None and self.format_name != "fhir",
            "Give --jobs or --scheduler, not both.": self.jobs > 1 and self.scheduler,
            "--scheduler needs an address, such as tcp://127.0.0.1:8786.": self.scheduler == "",
            "Give --resume or --overwrite, not both.": self.resume and self.overwrite,
            "--resume needs the file to continue: add -o FILE.": self.resume and not self.results_file,
            "--resume needs --format jsonl, csv or fhir.": self.resume and self.format_name == "table",
        }
        if fault := next((message for message, found in faults.items() if found), None):
            raise RefusedError(fault)

    def _check_output(self) -> None:
        destination = [status_of(self.output or sys.stdout)]
        if all(is_among(path, destination) for path in self.paths):
            raise RefusedError("The output is also the input. Choose another output.")
        output = self.results_file
        existing = status_of(output) if output else None
        if not output or not existing or not existing.st_size:
            return
        name = printable(str(output))
        # An earlier run's results may lie among the inputs. A resumed file is checked row by row.
        is_results = self.resume or Journal(output, {}).path.exists()
        if not is_results and any(is_among(file, destination) for file in self.inputs().files()):
            raise RefusedError(f"{name} is both an input and the output. Choose another output.")
        if not (self.overwrite or self.resume):
            raise RefusedError(f"{name} exists. Add --resume to continue it, or --overwrite to replace it.")
