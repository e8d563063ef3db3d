"""A conversation, as every reader returns it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Role = Literal["interviewer", "participant"]


class Frozen(BaseModel):
    """Immutable, and silent about its input: in errors, and to a host's Logfire, which records inputs."""

    model_config = ConfigDict(
        frozen=True,
        hide_input_in_errors=True,
        plugin_settings={"logfire": {"record": "off"}},
        defer_build=True,
    )


class Turn(Frozen):
    """What one party said. Times are in seconds."""

    role: Role
    text: str = Field(repr=False)
    start: float | None = None
    end: float | None = None


class Transcript(Frozen):
    """An interview. `roles_from` says how the participant was told from the interviewer."""

    turns: tuple[Turn, ...] = Field(repr=False)
    id: str | None = None
    roles_from: Literal["labels", "option", "inferred", "single_speaker"] = "labels"
    participant: str | None = Field(default=None, repr=False)


class Interview(Transcript):
    """A row of a corpus."""

    id: str
    label: Literal[0, 1] | None = None
    phq: float | None = Field(default=None, ge=0, le=27)
    group: str | None = None
    split: str | None = None
    meta: dict[str, Any] = Field(default_factory=dict, repr=False)
