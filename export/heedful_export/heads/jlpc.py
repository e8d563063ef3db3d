"""Joint Latent Prompt Categorization (Rinaldi, Fox Tree and Chaturvedi 2020, section 2)."""

from typing import Literal

import torch
from torch import Tensor, nn

from heedful_export.heads.base import Batch, Head, Outputs, Sizes, Standardise, shares_of
from heedful_export.heads.settings import Settings

# How much more weight decay resists categories that differ than what they have in common.
_TIE = 2.0


class Jlpc(Head):
    """`inject` gives the decision layer the prompts too, before or after aggregation (section 2.4).

    The paper's two class outputs are one logit here: their difference.
    """

    outputs = ("score", "contributions", "categories")

    def __init__(
        self, sizes: Sizes, settings: Settings, inject: Literal["pre", "post"] | None = None
    ) -> None:
        super().__init__()
        self._inject, self._entropy, self._floor = inject, settings.entropy, settings.floor
        self.cues = Standardise(sizes.prompts, "prompts", by_rows=True)
        self.prompts = Standardise(sizes.prompts, "prompts")
        self.answers = Standardise(sizes.answers, "answers")
        self.dropout = nn.Dropout(settings.dropout)
        self.category = nn.Linear(sizes.prompts, settings.categories)
        nn.init.normal_(self.category.weight)
        size = sizes.answers + sizes.prompts * (inject == "pre")
        self.decision = nn.Parameter(torch.zeros(settings.categories, size))
        self.prompt_decision = nn.Parameter(torch.zeros(sizes.prompts * (inject == "post")))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, batch: Batch) -> Outputs:
        """prompts, answers [batch, rows, size]; weights [batch, rows]"""
        weights = batch["weights"]
        log_h = self.category(self.dropout(self.cues(batch["prompts"]))).log_softmax(-1)  # eq. 5
        h = log_h.exp()  # [batch, rows, K]
        shares = self._shares(log_h, weights)  # h / Z, eq. 3
        rows = self.answers(batch["answers"])
        if self._inject == "pre":
            rows = torch.cat([self.prompts(batch["prompts"]), rows], -1)
        aggregations = shares.transpose(1, 2) @ rows  # eq. 2: [batch, K, size]
        score = (self.dropout(aggregations) * self.decision).sum((1, 2)) + self.bias  # eq. 6
        uniform, own = shares_of(weights), self.bias.expand_as(weights)
        if self._inject == "post":
            prompts = self.prompts(batch["prompts"])
            score = score + (self.dropout(uniform[:, None] @ prompts) * self.prompt_decision).sum(
                (1, 2)
            )  # eq. 10
            own = own + prompts @ self.prompt_decision
        if self.training:
            entropy = (-(h * log_h).sum(-1) * weights).sum() / weights.sum()  # eq. 7 to 9
            return {"score": score, "penalty": self._entropy * entropy}
        contributions = (shares * (rows @ self.decision.T)).sum(-1) + uniform * own
        return {"score": score, "contributions": contributions, "categories": h}

    def _shares(self, log_h: Tensor, weights: Tensor) -> Tensor:
        """With a floor, a faint row cannot take over a category that no other prompt belongs to."""
        if self._floor:
            return shares_of((log_h.exp() + self._floor) * weights[..., None], 1)
        return (log_h + weights.log()[..., None]).softmax(1)

    def size(self) -> Tensor:
        own = self.decision - self.decision.mean(0)
        common = self.decision.sum(0).square().sum() + self.prompt_decision.square().sum()
        return common + _TIE * len(own) * own.square().sum()
