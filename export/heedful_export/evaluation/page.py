"""Results as one HTML page, with its plots inside it."""

import base64
import io
from importlib.resources import files
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from heedful_export.evaluation.sections import Chart
from heedful_runtime.errors import MissingExtraError

try:
    import jinja2
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
except ImportError:
    raise MissingExtraError.of("evaluate", "An HTML page of results") from None

if TYPE_CHECKING:
    from heedful_export.evaluation.results import Results

# Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
_MARKED_POINTS = 25


def page(results: "Results") -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = files("heedful_export.evaluation").joinpath("page.html").read_text("utf-8")
    return environment.from_string(template).render(results=results, picture=_picture)


def _picture(chart: Chart) -> str:
    """The chart as a data URL. As an image, its text can never become markup."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(4.8, 4.0), layout="constrained")
        axes = figure.subplots()
        _draw(axes, chart)
        axes.set(xlabel=chart.x, ylabel=chart.y, axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e6e6")
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _draw(axes: Axes, chart: Chart) -> None:
    if chart.kind in ("roc", "calibration"):
        axes.plot([0, 1], [0, 1], color="#aaaaaa", linestyle=":")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(nbins=8, integer=True))
    width = 0.8 / len(chart.series)
    for index, ((name, points), colour) in enumerate(zip(chart.series.items(), cycle(_COLOURS))):
        x, y = np.transpose(points)
        label = name[:40]
        if chart.kind == "bars":
            axes.bar(x - 0.4 + (index + 0.5) * width, y, width, color=colour, label=label)
        else:
            marker = "o" if chart.kind != "roc" and len(x) <= _MARKED_POINTS else ""
            style = "-" if index < len(_COLOURS) else "--"
            axes.plot(x, y, color=colour, label=label, marker=marker, markersize=3.5, linestyle=style)
