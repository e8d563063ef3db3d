"""Results as plain text."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from heedful_export.evaluation.sections import Section
from heedful_export.evaluation.tables import printable

_WIDTH = 100


def as_text(
    title: str, method: str, warnings: Sequence[str], departures: Sequence[str], sections: Sequence[Section]
) -> str:
    blocks = [_heading(title, "="), _wrapped(method), *(_wrapped(f"WARNING: {text}") for text in warnings)]
    if departures:
        blocks += [_heading("Departures from the paper"), "\n".join(_wrapped(f"- {d}") for d in departures)]
    for section in sections:
        blocks += [_heading(section.title), _wrapped(section.note)]
        for table, following in zip_longest(section.tables, section.tables[1:]):
            blocks.append("\n".join(filter(None, [printable(table.title), table.text()])))
            if not following or following.note != table.note:
                blocks.append(_wrapped(table.note))
    return "\n\n".join(filter(None, blocks))


def _heading(title: str, rule: str = "-") -> str:
    return f"{printable(title)}\n{rule * len(title)}"


def _wrapped(text: str) -> str:
    indent = "  " if text.startswith("- ") else ""
    return textwrap.fill(printable(text), _WIDTH, subsequent_indent=indent, break_on_hyphens=False)
