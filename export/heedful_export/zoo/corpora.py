"""The public corpora that the zoo learns from and is measured on. None of them is in the project."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview

# The visit in which the patient's main complaint is anxiety.
_NOT_PHYSICAL = {"day4_consultation08"}
_ENCODERS_CHATS, _SCREENS_CHATS = 300, 700


@dataclass(frozen=True)
class Corpora:
    folder: Path

    def _load(self, name: str) -> list[Interview]:
        path = self.folder / f"{name}.jsonl"
        if not path.is_file():
            raise InputError(f"{path} is missing. docs/zoo.md lists the corpora that the zoo needs.")
        return [Interview.model_validate_json(line) for line in path.read_bytes().splitlines()]

    @cached_property
    def mood(self) -> list[Interview]:
        return self._load("mood")

    @cached_property
    def journals(self) -> list[Interview]:
        return self._load("journals")

    @cached_property
    def _visits(self) -> list[Interview]:
        return [visit for visit in self._load("gp_visits") if visit.id not in _NOT_PHYSICAL]

    @property
    def training_visits(self) -> list[Interview]:
        return self._visits[::3]

    @property
    def unseen_visits(self) -> list[Interview]:
        """Physical complaints that nothing in the zoo is trained on."""
        return [visit for index, visit in enumerate(self._visits) if index % 3]

    @cached_property
    def _chats(self) -> list[Interview]:
        return self._load("persuasion")

    @property
    def unseen_chats(self) -> list[Interview]:
        """The persuasion chats of people whom no scoring encoder is trained on."""
        seen = {chat.group for chat in self._chats[:_ENCODERS_CHATS]}
        return [chat for chat in self._chats if chat.group not in seen]

    @property
    def grim_talk(self) -> list[Interview]:
        """Chats about a children's charity: much talk of death and harm, none of it the speaker's own."""
        return self._chats[:_SCREENS_CHATS]

    @cached_property
    def other_talk(self) -> list[Interview]:
        """Conversations that are mostly not about mood."""
        return self.training_visits + self._load("clinic_snippets") + self._chats[:_ENCODERS_CHATS]
