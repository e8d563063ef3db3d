"""Tables and charts as data, so that one finding serves the terminal, the JSON and the page."""

from collections.abc import Iterable, Mapping
from typing import Literal

from heedful_export.evaluation.measurement import Curve
from heedful_export.evaluation.tables import Table
from heedful_runtime.transcript import Frozen

Kind = Literal["lines", "roc", "calibration", "bars"]


class Chart(Frozen):
    title: str
    x: str
    y: str
    series: dict[str, Curve]
    kind: Kind = "lines"

    @classmethod
    def of(
        cls,
        title: str,
        x: str,
        y: str,
        series: Mapping[str, Iterable[tuple[float, float | None]]],
        kind: Kind = "lines",
    ) -> "Chart":
        """Points without a value, and series without points, are left out."""
        curves = {
            name: tuple((float(x), round(float(y), 4)) for x, y in points if y is not None)
            for name, points in series.items()
        }
        return cls(title=title, x=x, y=y, series={k: v for k, v in curves.items() if v}, kind=kind)


class Section(Frozen):
    title: str
    note: str = ""
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()

    @classmethod
    def of(cls, title: str, items: Iterable[Table | Chart], note: str = "") -> "Section":
        """Empty tables and charts are left out."""
        items = list(items)
        return cls(
            title=title,
            note=note,
            tables=tuple(item for item in items if isinstance(item, Table) and item.rows),
            charts=tuple(item for item in items if isinstance(item, Chart) and item.series),
        )
