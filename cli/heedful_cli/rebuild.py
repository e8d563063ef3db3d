"""`heedful rebuild`"""

from pathlib import Path
from typing import Annotated

import typer


def rebuild(
    names: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Zoo names.")],
    data: Annotated[Path, typer.Option(help="The folder of public corpora; see docs/zoo.md.")],
    zoo: Annotated[Path, typer.Option(help="The model-zoo folder of a clone.")] = Path("model-zoo"),
    cache: Annotated[Path, typer.Option(help="For teachers' vectors and finished stages.")] = Path(
        ".zoo_cache"
    ),
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train zoo models again from their recipes, and write their bundles and cards."""
    import heedful_export.training  # noqa: F401 (names the extra if it is missing)
    from heedful_export.zoo.rebuild import rebuild

    for bundle in rebuild(names, data, zoo, cache, seed):
        typer.echo(f"Wrote {bundle.manifest.name} ({bundle.size / 1e6:.1f} MB).", err=True)
