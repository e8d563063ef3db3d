"""What all the zoo's recipes share: the data, the scout, the safety screen and the trained encoders."""

import hashlib
import random
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import torch

from heedful_export.zoo import mood
from heedful_export.zoo.corpora import Corpora
from heedful_export.zoo.distil import EMPHASIS, HARM, RELEVANT, Pupil, teach
from heedful_export.zoo.general import general_pupil, teachers_of
from heedful_export.zoo.lesson import Lesson, tokenized
from heedful_export.zoo.miniature import NARROW, miniature
from heedful_export.zoo.scout_training import ScoutNet, train_scout
from heedful_export.zoo.student import WIDE, Shape, Student
from heedful_export.zoo.student_export import export_student
from heedful_export.zoo.syllabus import Syllabus
from heedful_export.zoo.teacher import Teachers
from heedful_export.zoo.vocabulary import add_vocabulary
from heedful_export.zoo.written import Written
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Reading
from heedful_runtime.manifest import EncoderSpec, Manifest, RelevanceSpec, ScreenSpec
from heedful_runtime.parts import Parts
from heedful_runtime.tokens import Tokenizer, TokenTable
from heedful_runtime.transcript import Interview

EPOCHS, RATE = 8, 7e-4
SCREEN_EPOCHS, REVISION_EPOCHS, SCREEN_RATE = 8, 4, 4e-4
# Log-odds and chances, chosen by looking at the held-out written text and the unseen visits.
SCREEN = {"look_above": -1.5, "doubt_above": -4.5, "flag_above": 0.2, "flag_alone_above": 1.0}
RELEVANCE = RelevanceSpec(look_above=-1.0, sharpness=4.0, topic_floor=0.9)
SCOUTS_RELEVANCE = RelevanceSpec(look_above=0.0, sharpness=12.0, topic_floor=0.9)

Network = TypeVar("Network", bound=torch.nn.Module)


class Workshop:
    """Each slow stage is kept in `cache`, under a name made from its inputs."""

    def __init__(self, data: Path, zoo: Path, cache: Path, seed: int) -> None:
        self.corpora, self.zoo, self.cache, self.seed = Corpora(data), zoo, cache, seed
        self.written, self.held_out = Written.load(zoo / "training-text").split()
        self.parts = Parts()
        self.words = add_vocabulary(self.parts)
        self.table = TokenTable(self.parts.arrays(self.words.table))
        self.tokenize = Tokenizer(self.parts[self.words.tokenizer])
        self.syllabus = Syllabus(self.written, self.corpora)
        self.inputs_hash = _hash(self.written, seed, EPOCHS, RATE)
        self._for_scout = self.written.with_revision(zoo / "training-text", "safety-revision")
        self._for_screen = self._for_scout.with_revision(zoo / "training-text", "safety-screen")
        cache.mkdir(parents=True, exist_ok=True)

    @cached_property
    def teachers(self) -> Teachers:
        return teachers_of(self.corpora, self.cache)

    @cached_property
    def permissive(self) -> Pupil:
        """The encoder that has seen no questionnaire scores."""
        return self._taught("permissive", self.syllabus.draw, EPOCHS, RATE)

    @cached_property
    def wide_screener(self) -> Pupil:
        """Telling a disclosure from its denial takes all of a small model."""

        def revise() -> Pupil:
            pupil = self._taught("screen", self.syllabus.safety, SCREEN_EPOCHS, SCREEN_RATE)
            draw = Syllabus(self._for_screen, self.corpora).safety
            teach(pupil, draw, self.teachers, self.tokenize, REVISION_EPOCHS, SCREEN_RATE / 2, self.seed)
            return pupil

        return self._kept(
            f"revised-screen-{_hash(self._for_screen, self.inputs_hash)}", self._blank(), revise
        )

    @cached_property
    def screener(self) -> Pupil:
        """The safety screen's encoder."""

        def train() -> Pupil:
            draw = Syllabus(self._for_screen, self.corpora).safety
            return miniature(self.wide_screener, draw, self.tokenize, self.seed)

        key = _hash(self._for_screen, self.inputs_hash, NARROW)
        return self._kept(f"narrow-screen-{key}", self._blank(NARROW), train)

    @cached_property
    def scout(self) -> ScoutNet:
        def train() -> ScoutNet:
            draw = Syllabus(self._for_scout, self.corpora).scouting
            return train_scout(draw, self.table, self.tokenize, self.seed)

        return self._kept(f"scout-{_hash(self._for_scout, self.inputs_hash)}", ScoutNet(self.table), train)

    def adapted(self, people: Sequence[Interview]) -> Pupil:
        """The permissive encoder after it has learned from `people`."""
        key = _hash(self.inputs_hash, [(person.id, person.phq) for person in people], mood.SETTINGS)
        return self._kept(
            f"adapted-{key}",
            self._blank(),
            lambda: mood.adapted(
                self.permissive, people, self.syllabus, self.teachers, self.tokenize, self.seed
            ),
        )

    def bundle(self, pupil: Pupil | None, *, int8: bool = True) -> Bundle:
        """A bundle that reads with `pupil`, or with word vectors alone. It still lacks a head."""
        manifest = Manifest.model_construct(
            name="",
            arch="",
            licence="",
            head="",
            encoder=self._encoder(pupil.student, int8) if pupil else self.words,
            screen=self._screen,
            relevance=self._relevance(pupil) if pupil else SCOUTS_RELEVANCE,
            join_backchannels=True,
        )
        return Bundle(manifest, self.parts)

    @cached_property
    def _screen(self) -> ScreenSpec:
        scout, mixer = self.scout.exported(self.parts)
        return ScreenSpec(
            encoder=self._encoder(self.screener.student, int8=True),
            scout=scout,
            scout_mixer=mixer,
            readout=self.parts.add_arrays("harm", self.screener.readout_arrays([HARM])),
            **SCREEN,
        )

    def _relevance(self, pupil: Pupil) -> RelevanceSpec:
        readout = self.parts.add_arrays("relevance", pupil.readout_arrays([RELEVANT, EMPHASIS]))
        return RELEVANCE.model_copy(update={"readout": readout})

    def _encoder(self, student: Student, int8: bool) -> EncoderSpec:
        layers = self.parts.add(
            "layers.onnx", export_student(student, self._activation_sample if int8 else None)
        )
        return self.words.model_copy(update={"layers": layers, "context": True})

    @cached_property
    def _activation_sample(self) -> list[Reading]:
        return tokenized(self.syllabus.draw(random.Random(self.seed))[::20], self.tokenize)

    def _taught(
        self, name: str, draw: Callable[[random.Random], list[Lesson]], epochs: int, rate: float
    ) -> Pupil:
        def train() -> Pupil:
            pupil = self._kept(f"general-{self.seed}", self._blank(), self._general)
            teach(pupil, draw, self.teachers, self.tokenize, epochs, rate, self.seed)
            return pupil

        return self._kept(f"{name}-{self.inputs_hash}", self._blank(), train)

    def _general(self) -> Pupil:
        return general_pupil(self.words, self.table, self.tokenize, self.corpora, self.teachers, self.seed)

    def _blank(self, shapes: Sequence[Shape] = WIDE) -> Pupil:
        return Pupil(Student(self.words, self.table, shapes))

    def _kept(self, name: str, blank: Network, train: Callable[[], Network]) -> Network:
        path = self.cache / f"{name}.pt"
        if not path.exists():
            torch.save(train().state_dict(), path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
        blank.load_state_dict(torch.load(path))
        return blank.eval()


def _hash(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
