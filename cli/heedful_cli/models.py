"""`heedful models` and `heedful check`"""

from typing import Annotated

import typer

from heedful_cli.leaving import refuse
from heedful_cli.options import Model
from heedful_runtime.errors import ModelError


def models(
    card: Annotated[str | None, typer.Argument(metavar="[MODEL]", help="Print this model's card.")] = None,
) -> None:
    """List the bundled models, or print one's card."""
    import heedful_zoo

    if card:
        try:
            typer.echo(heedful_zoo.load(card).card)
        except ModelError as error:
            refuse(error)
        return
    typer.echo(f"{'name':<15}{'architecture':<18}{'MB':>5}  {'licence':<14}hash")
    for bundle in map(heedful_zoo.load, heedful_zoo.names()):
        about, size = bundle.manifest, bundle.size / 1e6
        typer.echo(f"{about.name:<15}{about.arch:<18}{size:>5.1f}  {about.licence:<14}{bundle.hash[:12]}")


def check(model: Model = "default") -> None:
    """Replay a model's reference inputs on this device. Exits 1 on a mismatch."""
    from heedful.check import check_device

    found = check_device(model)
    typer.echo(f"model       {found.model.name} {found.model.hash[:12]}")
    typer.echo(f"references  {found.references - found.mismatches} of {found.references} match")
    typer.echo(f"difference  {found.largest_difference:.2g} at most, in probability")
    typer.echo(f"time        {found.first_ms:.0f} ms to the first score, then {found.each_ms:.1f} ms each")
    typer.echo(
        f"memory      {found.peak_mb:.0f} MB at peak"
        if found.peak_mb
        else "memory      not measured on Windows"
    )
    if found.mismatches:
        typer.echo("Error: this device does not reproduce the model's results. Do not rely on it.", err=True)
        raise typer.Exit(1)
