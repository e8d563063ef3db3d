"""Everything that a training run can be told."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from heedful_export.encoders import BUNDLED, MINILM, Choice
from heedful_export.evaluation import Policy
from heedful_export.heads import Settings, architecture, settings_for, unused_settings
from heedful_export.heads.settings import Changeable
from heedful_runtime.errors import InputError
from heedful_runtime.result import Scale


class Options(Changeable):
    """docs/training.md describes each field."""

    arch: str
    encoder: str | Path | None = None
    epochs: int | None = None
    seed: int = 0
    settings: dict[str, Any] = Field(
        default_factory=dict, description="Changes to the architecture's Settings"
    )
    paper: bool = Field(default=False, description="The paper's settings, and binary targets")
    relevance: bool = False
    remove_prompts: bool | None = Field(default=None, description="By default, for the JLPC variants")
    read_prompts: bool = Field(default=False, description="Make length-gated the BERT baseline")
    whole_vocabulary: bool = Field(default=False, description="Keep every word of a word-vector file")
    calibrate: bool = True
    derive_lengths: bool = Field(default=True, description="It needs `calibrate`, whose folds it uses")
    folds: int = Field(default=4, ge=2, le=10)
    policy: Policy = Policy()
    prevalence: float | None = Field(default=None, gt=0, lt=1)
    scale: Scale | None = None
    name: str | None = None
    licence: str = "That of its training data and encoder"

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        fine_tunes = architecture(self.arch).encoder == "fine-tuned"
        choice, _ = self.choice, self.head_settings
        if fine_tunes and (choice.kind != "hugging face" or choice.words_only):
            raise InputError(
                f"{self.arch} fine-tunes a Hugging Face encoder. Name one, or leave the encoder out for "
                "MiniLM. To use another encoder as it is, train response-only."
            )
        if unused := sorted(self.settings.keys() & unused_settings(self.arch)):
            raise InputError(
                f"{self.arch} has no use for '{unused[0]}'. Leave it out, or choose another model."
            )
        if self.read_prompts and (self.relevance or not fine_tunes):
            raise InputError("Reading prompts is for length-gated, without the relevance pass.")

    @property
    def head_settings(self) -> Settings:
        epochs = {} if self.epochs is None else {"epochs": self.epochs}
        return settings_for(self.arch, paper=self.paper).changed(
            **{"seed": self.seed} | epochs | self.settings
        )

    @property
    def choice(self) -> Choice:
        needed = architecture(self.arch).encoder
        choice = Choice.named(str(self.encoder or (MINILM if needed == "fine-tuned" else BUNDLED)))
        return replace(choice, words_only=True) if needed == "word vectors" else choice

    @property
    def searches_prompts(self) -> bool:
        return architecture(self.arch).removes_prompts if self.remove_prompts is None else self.remove_prompts

    def changed(self, **fields: Any) -> "Options":
        return Options(**(dict(self) | fields))
