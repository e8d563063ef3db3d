"""The fourteen architectures. A new one is a file of its own and a line in ARCHITECTURES."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from heedful_export.heads.base import Head, Sizes
from heedful_export.heads.graphs import GraphHead
from heedful_export.heads.jlpc import Jlpc
from heedful_export.heads.means import MeanHead, SvmHead
from heedful_export.heads.settings import Settings
from heedful_runtime.errors import InputError
from heedful_runtime.manifest import GraphSpec

__all__ = ["ARCHITECTURES", "Architecture", "Settings", "architecture", "settings_for", "unused_settings"]

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Architecture:
    """`ours` and `paper` are changes to the default Settings. `encoder` is what the head needs under it."""

    build: Callable[[Sizes, Settings], Head]
    ours: Values = field(default_factory=dict)
    paper: Values = field(default_factory=dict)
    graph: GraphSpec | None = None
    encoder: Literal["any", "word vectors", "fine-tuned"] = "any"
    reads_prompts: bool = True
    removes_prompts: bool = False


_PLAIN_ADAM: Values = {"rate": 5e-4, "anneal": False, "weight_decay": 0, "standardise": False}
_JLPC: Values = {
    **_PLAIN_ADAM,
    "epochs": 1300,
    "batch_size": 10,
    "dropout": 0.1,
    "class_weights": False,
    "floor": 0,
}
_BERT: Values = {
    **_PLAIN_ADAM,
    "epochs": 15,
    "rate": 2e-5,
    "encoder_rate": 2e-5,
    "layer_ratio": 1,
    "unfreezing": 0,
}


def _jlpc(inject: Literal["pre", "post"] | None, **paper: float) -> Architecture:
    return Architecture(
        partial(Jlpc, inject=inject), {"rate": 1e-3}, {**_JLPC, **paper}, removes_prompts=True
    )


def _baseline(*views: str) -> Architecture:
    return Architecture(partial(MeanHead, views=views), paper=_JLPC, reads_prompts="prompts" in views)


def _graph(kind: Literal["linear", "similarity", "keywords"], *, multi_view: bool) -> Architecture:
    graph = GraphSpec(kind=kind, multi_view=multi_view)
    ours = {"steps": 120, "batch_size": 16, "rate": 2e-3, "weight_decay": 1.0, "dropout": 0.1}
    paper = {**_PLAIN_ADAM, "epochs": 60, "batch_size": 16, "dropout": 0.1, "best_epoch": True}
    return Architecture(partial(GraphHead, graph=graph), ours, paper, graph)


ARCHITECTURES = {
    "jlpc": _jlpc(None, epochs=1700),
    "jlpc-pre": _jlpc("pre", epochs=1400, rate=1e-3, entropy=1.0),
    "jlpc-post": _jlpc("post"),
    "prompt-only": _baseline("prompts"),
    "response-only": _baseline("answers"),
    "prompt-response": _baseline("prompts", "answers"),
    "linear": _graph("linear", multi_view=False),
    "linear-mv": _graph("linear", multi_view=True),
    "similarity": _graph("similarity", multi_view=False),
    "similarity-mv": _graph("similarity", multi_view=True),
    "kcg": _graph("keywords", multi_view=False),
    "kcg-mv": _graph("keywords", multi_view=True),
    "length-gated-svm": Architecture(
        SvmHead, {"weight_decay": 40.0}, encoder="word vectors", reads_prompts=False
    ),
    "length-gated": Architecture(
        MeanHead,
        {"epochs": 3, "batch_size": 8, "rate": 3e-3},
        {**_BERT, "batch_size": 8},
        encoder="fine-tuned",
        reads_prompts=False,
    ),
}


def architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        raise InputError(f"Unknown architecture {name[:60]!r}. Use one of: {', '.join(ARCHITECTURES)}.")
    return ARCHITECTURES[name]


def settings_for(arch: str, *, paper: bool = False, **changes: Any) -> Settings:
    """Settings that suit a small corpus or, with `paper`, the paper's (for length-gated: JLPC's for BERT)."""
    found = architecture(arch)
    return Settings(**{**(found.paper if paper else found.ours), **changes})


def unused_settings(arch: str) -> set[str]:
    """Those that only other architectures read."""
    found = architecture(arch)
    kind = found.graph and found.graph.kind
    is_read = {
        "categories entropy floor": arch.startswith("jlpc"),
        "width": kind is not None,
        "gnn depth": kind in ("similarity", "keywords"),
        "density": kind == "similarity",
        "topics": kind == "keywords",
        "encoder_rate layer_ratio unfreezing": found.encoder == "fine-tuned",
        "best_epoch": found.encoder != "fine-tuned",
    }
    return {name for names, read in is_read.items() if not read for name in names.split()}
