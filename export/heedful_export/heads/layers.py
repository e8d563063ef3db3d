"""Attention and graph layers in which a node of weight w counts as w nodes, and one of weight 0 as none."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from heedful_export.heads.base import TINY

HEADS = 4
# Scores are softly capped at this, so that attention cannot make much of a faint node.
REACH = 2.0
_NEVER = -1e4


def weighted_softmax(scores: Tensor, weights: Tensor) -> Tensor:
    """Over the last dimension, with each exponential multiplied by its weight."""
    prior = torch.where(weights > 0, weights.clamp(min=TINY).log(), _NEVER)
    return (REACH * (scores / REACH).tanh() + prior).softmax(-1)


def split_heads(x: Tensor) -> Tensor:
    """[batch, nodes, width] to [batch, heads, nodes, width / heads]"""
    return x.reshape(x.shape[0], x.shape[1], HEADS, -1).transpose(1, 2)


def join_heads(x: Tensor) -> Tensor:
    return x.transpose(1, 2).flatten(2)


class Attention(nn.Module):
    """Multi-head attention, in two steps so that maps can be averaged between them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self._scale = float((width / HEADS) ** -0.5)

    def map(self, queries: Tensor, keys: Tensor, weights: Tensor) -> Tensor:
        """[batch, heads, queries, keys], given the keys' weights [batch, keys]"""
        scores = split_heads(self.query(queries) * self._scale) @ split_heads(self.key(keys)).transpose(2, 3)
        return weighted_softmax(scores, weights[:, None, None])

    def read(self, attention: Tensor, keys: Tensor) -> Tensor:
        return cast(Tensor, self.mix(join_heads(attention @ split_heads(self.value(keys)))))

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        return self.read(self.map(x, x, weights), x)


class Pool(nn.Module):
    """Multi-head attention with a learned query. It starts as a weighted mean."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, HEADS, bias=False)
        nn.init.zeros_(self.query.weight)

    def forward(self, x: Tensor, members: Tensor) -> Tensor:
        """x [batch, nodes, width] and each set's weights [batch, sets, nodes] to [batch, sets, width]"""
        scores = self.query(x).transpose(1, 2)
        return join_heads(weighted_softmax(scores[:, :, None], members[:, None]) @ split_heads(x))


class Gcn(nn.Module):
    """Kipf and Welling (2017): relu(D^-1/2 A D^-1/2 X W), where A has its self-loops."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, width)

    def forward(self, x: Tensor, adjacency: Tensor, weights: Tensor) -> Tensor:
        """x [batch, nodes, width]; adjacency [batch, nodes, nodes]; weights [batch, nodes]"""
        scale = (adjacency @ weights[..., None]).clamp(min=TINY).rsqrt()
        return functional.relu(self.linear(scale * (adjacency @ (x * (scale * weights[..., None])))))


class Gat(nn.Module):
    """Velickovic et al. (2018): attention over a node's neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, width, bias=False)
        self.ends = nn.Parameter(torch.randn(HEADS, width // HEADS, 2) * (HEADS / width) ** 0.5)

    def forward(self, x: Tensor, adjacency: Tensor, weights: Tensor) -> Tensor:
        values = split_heads(self.linear(x))
        ends = values @ self.ends
        scores = functional.leaky_relu(ends[..., :1] + ends[..., 1:].transpose(2, 3), 0.2)
        attention = weighted_softmax(scores, (adjacency * weights[:, None])[:, None])
        return functional.elu(join_heads(attention @ values))


class Gin(nn.Module):
    """Xu et al. (2019): MLP((1 + epsilon) x + the sum of its neighbours), normalised inside."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()))
        self.mlp = nn.Sequential(
            nn.Linear(width, width), nn.LayerNorm(width), nn.ReLU(), nn.Linear(width, width)
        )

    def forward(self, x: Tensor, adjacency: Tensor, weights: Tensor) -> Tensor:
        weighted = x * weights[..., None]
        neighbours = adjacency @ weighted - weighted  # less the self-loop
        return cast(Tensor, self.mlp((1 + self.epsilon) * x + neighbours))


GNNS: dict[str, type[Gcn | Gat | Gin]] = {"gcn": Gcn, "gat": Gat, "gin": Gin}
