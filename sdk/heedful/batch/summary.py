"""What a run tells the person who started it: progress, and a closing summary with the flags first."""

import sys
import time
from collections import Counter
from typing import Any, get_args

from heedful.batch.inputs import Inputs
from heedful.batch.rows import Row, printable
from heedful.batch.table import banner
from heedful_runtime.result import Outcome

_NAMED = 5


class Summary:
    def __init__(self) -> None:
        self.rows = 0
        self.kept = 0
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []
        self._flagged: list[str] = []
        self._errors: list[str] = []
        self._started = time.monotonic()

    @property
    def failed(self) -> int:
        return self.counts["error"]

    def add(self, row: Row) -> None:
        self.rows += 1
        self.counts.update([row.status, *row.flags, *(["inferred"] if row.inferred else [])])
        if "self_harm" in row.flags and len(self._flagged) < _NAMED:
            self._flagged.append(printable(row.id))
        if row.error and len(self._errors) < _NAMED:
            self._errors.append(f"{printable(row.id)}: {row.error}")

    def text(self, colour: bool) -> str:
        counts, lines = self.counts, []
        if flagged := counts["self_harm"]:
            lines.append(banner("self_harm", f"!! {flagged:,} flagged self_harm: read first !!", colour))
            lines += _listed(self._flagged, flagged)
        else:
            lines.append("0 flagged for self-harm, which rules nothing out")
        if unchecked := counts["self_harm_unchecked"]:
            warning = f"{unchecked:,} flagged self_harm_unchecked: the screen could not read the text"
            lines.append(banner("self_harm_unchecked", warning, colour))
        outcomes = ", ".join(f"{counts[name]:,} {name}" for name in get_args(Outcome) if counts[name])
        seconds = time.monotonic() - self._started
        lines.append(
            f"{self.rows - self.failed:,} of {self.rows:,} read in {seconds:,.1f} s"
            + (outcomes and f": {outcomes}")
        )
        if self.failed:
            lines += [f"{self.failed:,} failed, and not screened", *_listed(self._errors, self.failed)]
        if self.kept:
            lines.append(f"{self.kept:,} kept from the earlier run, {self.rows - self.kept:,} new")
        if counts["inferred"]:
            lines.append(f"{counts['inferred']:,} had the participant inferred; --participant overrides that")
        return "\n".join(lines + self.notes)


def _listed(names: list[str], total: int) -> list[str]:
    more = [f"and {total - len(names):,} more"] if 0 < len(names) < total else []
    return [f"  {name}" for name in names + more]


class Progress:
    """A bar on standard error. It goes by bytes, since interviews cannot be counted without reading them."""

    def __init__(self, inputs: Inputs, summary: Summary, shares_screen: bool) -> None:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # no thread, so that workers can fork
        self._inputs, self._summary, self._shares_screen = inputs, summary, shares_screen
        size = inputs.size()
        layout = "{percentage:3.0f}% {bar} {desc}, {remaining} left" if size else "{desc}, {elapsed}"
        self._bar: Any = tqdm(
            desc="0 done",
            total=size,
            bar_format=layout,
            file=sys.stderr,
            leave=False,
            miniters=0,
            smoothing=0,
        )

    def hide(self) -> None:
        if self._shares_screen:
            self._bar.clear()

    def show(self) -> None:
        summary = self._summary
        self._bar.set_description_str(
            f"{summary.rows:,} done, {summary.counts['self_harm']:,} self_harm", False
        )
        read = min(self._inputs.bytes_read, self._bar.total or 0)
        if not self._bar.update(read - self._bar.n) and self._shares_screen:
            self._bar.refresh()

    def close(self) -> None:
        self._bar.close()
