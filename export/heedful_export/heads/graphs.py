"""The six configurations of Agarwal, Dias and Dollfus (2024), section 3.

sentences → node encoder (keyword graphs) → GNN (unless linear) → view encoders → global encoder → logit
"""

from typing import cast

import torch
from torch import Tensor, nn

from heedful_export.heads.base import Batch, Head, Outputs, Sizes, Standardise
from heedful_export.heads.layers import GNNS, Attention, Pool
from heedful_export.heads.settings import Settings
from heedful_runtime.errors import InputError
from heedful_runtime.manifest import GraphSpec


class GraphHead(Head):
    """Every layer adds to its input, so the model can fall back on a mean of sentences."""

    def __init__(self, sizes: Sizes, settings: Settings, graph: GraphSpec) -> None:
        super().__init__()
        width, self._kind, self._multi_view = settings.width, graph.kind, graph.multi_view
        views = (
            {"prompts": sizes.prompts, "answers": sizes.answers}
            if graph.multi_view
            else {"both": sizes.answers}
        )
        if not graph.multi_view and sizes.prompts != sizes.answers:
            raise InputError("A single-view graph needs prompts and answers from the same encoder.")
        self.project = nn.ModuleList(
            nn.Sequential(Standardise(size, view), nn.Linear(size, width), nn.Dropout(settings.dropout))
            for view, size in views.items()
        )
        self.node_encoder = Pool(width) if graph.kind == "keywords" else None
        depth = 0 if graph.kind == "linear" else settings.depth
        self.gnns = nn.ModuleList(GNNS[settings.gnn](width) for _ in range(depth))
        self.within = nn.ModuleList(Attention(width) for _ in views)
        self.across = nn.ModuleList(Attention(width) for _ in views if graph.multi_view)
        self.pools = nn.ModuleList(Pool(width) for _ in views)
        self.global_encoder = Pool(width) if graph.multi_view else None
        self.classify = nn.Linear(width, 1)

    def forward(self, batch: Batch) -> Outputs:
        interviews = batch["weights"].shape[0]
        if self.node_encoder is None:  # each window is a graph of its own until pooling
            batch = {name: array.flatten(0, 1) for name, array in batch.items()}
        x, weights = self._nodes(batch)
        for gnn in self.gnns:
            x = x + gnn(x, batch["adjacency"], weights)
        views = (
            self._two_views(x, weights) if self._multi_view else [(x + self.within[0](x, weights), weights)]
        )
        pooled = torch.cat(
            [
                pool(view.reshape(interviews, -1, view.shape[2]), shares.reshape(interviews, 1, -1))
                for pool, (view, shares) in zip(self.pools, views, strict=True)
            ],
            1,
        )
        if self.global_encoder is not None:
            pooled = self.global_encoder(pooled, torch.ones_like(pooled[:, None, :, 0]))
        return {"score": self.classify(pooled).sum((1, 2))}

    def _nodes(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """[graphs, nodes, width] and the nodes' weights. Prompts have the even places."""
        sentences = _interleaved(self.project[0](batch["prompts"]), self.project[-1](batch["answers"]))
        if self.node_encoder is None:
            return sentences, _interleaved(batch["weights"], batch["weights"])
        return cast(Tensor, self.node_encoder(sentences, batch["members"])), batch["members"].sum(-1)

    def _two_views(self, x: Tensor, weights: Tensor) -> list[tuple[Tensor, Tensor]]:
        prompt_weights, answer_weights = weights[:, 0::2], weights[:, 1::2]
        prompts = x[:, 0::2] + self.within[0](x[:, 0::2], prompt_weights)
        answers = x[:, 1::2] + self.within[1](x[:, 1::2], answer_weights)
        ask, answer = cast(tuple[Attention, Attention], self.across)
        to_answers, to_prompts = (
            ask.map(prompts, answers, answer_weights),
            answer.map(answers, prompts, prompt_weights),
        )
        if self._kind != "keywords":  # "Inter-Att. Mean": both maps are indexed by turn
            to_answers = to_prompts = (to_answers + to_prompts) / 2
        return [
            (prompts + ask.read(to_answers, answers), prompt_weights),
            (answers + answer.read(to_prompts, prompts), answer_weights),
        ]


def _interleaved(prompts: Tensor, answers: Tensor) -> Tensor:
    return torch.stack([prompts, answers], 2).flatten(1, 2)
