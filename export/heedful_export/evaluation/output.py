"""Writes results where the command line asked for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from heedful_export.destinations import check_file, writing
from heedful_export.evaluation.results import Results
from heedful_runtime.errors import InputError

STANDARD_OUTPUT = Path("-")


@dataclass(frozen=True)
class Output:
    json: Path | None = None
    html: Path | None = None

    def check(self, inputs: Iterable[Path | None]) -> None:
        """Refuse a file that cannot be written, or whose writing would destroy an input, before the work."""
        places = [path.resolve() for path in inputs if path]
        targets = [path for path in (self.json, self.html) if path and path != STANDARD_OUTPUT]
        if self.json and self.html and self.json.resolve() == self.html.resolve():
            raise InputError("--json and --html name the same file. Give each its own.")
        for path in targets:
            if any(path.resolve().is_relative_to(place) for place in places):
                raise InputError(
                    f"{path} is, or lies in, the corpus or a model. Write the results elsewhere."
                )
            check_file(path)

    def shown(self, results: Results) -> str:
        """What goes to standard output: the tables, unless a file was named "-"."""
        if self.json == STANDARD_OUTPUT:
            return results.to_json().rstrip()
        return results.html() if self.html == STANDARD_OUTPUT else results.text()

    def write(self, results: Results) -> None:
        for path, content in ((self.json, results.to_json), (self.html, results.html)):
            if path and path != STANDARD_OUTPUT:
                with writing(path):
                    path.write_text(content(), "utf-8")
