"""What can be set about a head and its training."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Frozen

Gnn = Literal["gcn", "gat", "gin"]


class Changeable(Frozen):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"Cannot use this '{fault['loc'][0]}'. {fault['msg']}.") from None


class Settings(Changeable):
    """`settings_for(arch)` gives an architecture's own defaults, and its paper's values."""

    epochs: int | None = Field(default=None, ge=1, description="By default, enough to make `steps` steps")
    steps: int = Field(default=300, ge=1)
    rate: float = Field(default=4e-3, gt=0)
    anneal: bool = Field(default=True, description="A slanted triangular rate; else a constant one")
    batch_size: int = Field(default=32, ge=1)
    weight_decay: float = Field(
        default=5.0, ge=0, description="An L2 penalty on the loss summed over interviews"
    )
    dropout: float = Field(default=0.0, ge=0, lt=1)
    class_weights: bool = Field(default=True, description="Give both classes the same total weight")
    standardise: bool = True
    best_epoch: bool = Field(default=False, description="Keep the epoch with the best validation macro-F1")
    seed: int = Field(default=0, ge=0, lt=2**32)

    # JLPC
    categories: int = Field(default=11, ge=1, description="K")
    entropy: float = Field(default=0.1, ge=0, description="Lambda")
    floor: float = Field(default=0.02, ge=0, description="Added to every membership in equations 2 and 3")

    # Graphs
    gnn: Gnn = "gcn"
    width: int = Field(default=64, ge=4, multiple_of=4)
    depth: int = Field(default=1, ge=1)
    density: float = Field(default=0.15, gt=0, lt=1, description="The share of pairs above the threshold")
    topics: int = Field(default=10, ge=1)

    # Fine-tuning
    encoder_rate: float = Field(default=1e-4, gt=0, description="For the top layer")
    layer_ratio: float = Field(default=1.3, ge=1, description="Each layer's rate over that of the one below")
    unfreezing: float = Field(default=0.4, ge=0, le=1, description="The share of steps spent unfreezing")

    def changed(self, /, **fields: Any) -> "Settings":
        return Settings(**(dict(self) | fields))
