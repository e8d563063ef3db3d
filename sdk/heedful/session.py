"""Live scoring: add turns as they come, and get advice on how to go on."""

from typing import Literal

from heedful.reading import role_named
from heedful.scorer import Scorer, default_scorer
from heedful_runtime.encoder import Memo
from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.gates import Tally
from heedful_runtime.passages import opens_exchange
from heedful_runtime.result import Flag, Result
from heedful_runtime.transcript import Frozen, Transcript, Turn

Advice = Literal["keep_listening", "next_question", "enough", "escalate"]


class Progress(Frozen):
    """Where the interview stands. What is wanted is what it lacks to reach the model's saturation."""

    advice: Advice
    flags: tuple[Flag, ...]
    words: int
    words_wanted: int
    seconds_wanted: float


class Session:
    """One person's interview. It is not for sharing between threads; its `Scorer` is."""

    def __init__(self, scorer: Scorer | None = None) -> None:
        if not isinstance(scorer, Scorer | None):
            raise InputTypeError(
                f"Session takes a Scorer, such as Scorer('tiny'), not {type(scorer).__name__}."
            )
        self._scorer = scorer or default_scorer()
        self.reset()

    def reset(self) -> None:
        """Erase everything, to start on another person."""
        self._turns: list[Turn] = []
        self._memo: Memo = {}
        self._before_last_part = ""
        self._final = False
        # Finished exchanges are tallied once; only the open one is read again.
        self._first_open_turn = 0
        self._closed = self._open = Tally()

    @property
    def transcript(self) -> Transcript:
        """The turns so far, which the result's evidence points into."""
        return Transcript(turns=tuple(self._turns))

    def add(self, role: str, text: str, *, final: bool = False, replace: bool = False) -> Progress:
        """Add a turn, or continue the last one if it is the same speaker's and was not `final`.

        `replace` revises the last part, as streaming speech-to-text does.
        """
        speaker = role_named(role)
        if not isinstance(text, str):
            raise InputTypeError(f"A turn's text must be a str, not {type(text).__name__}.")
        same_speaker = bool(self._turns) and self._turns[-1].role == speaker
        if replace and not same_speaker:
            raise InputError(
                f"The last part is not the {speaker}'s, so there is none to revise. Omit replace."
            )
        if replace:
            self._turns.pop()
        elif same_speaker and not self._final:
            self._before_last_part = self._turns.pop().text
        else:
            self._close_exchange()
            self._before_last_part = ""
        whole = " ".join(filter(None, [self._before_last_part, text]))
        self._turns.append(Turn.model_construct(role=speaker, text=whole))
        self._final = final
        if speaker == "participant":
            self._open = self._scorer.pipeline.tally(self._turns[self._first_open_turn :], self._memo)
        return self._progress()

    def result(self, *, explain: bool = False) -> Result:
        """The same as scoring `transcript`, without embedding anything twice."""
        return self._scorer.pipeline.analyse(self._turns, self._scorer.prevalence, explain, self._memo).result

    def _close_exchange(self) -> None:
        """The last turn is complete. If it is a new question, the answer before it is too."""
        if (
            self._open.words
            and self._turns[-1].role == "interviewer"
            and opens_exchange(self._turns[-1].text)
        ):
            self._closed, self._open = self._closed + self._open, Tally()
            self._first_open_turn = len(self._turns) - 1

    def _progress(self) -> Progress:
        lengths = self._scorer.pipeline.manifest.lengths
        tally = self._closed + self._open
        wanted = max(lengths.saturation - tally.words, 0)
        return Progress(
            advice=self._advice(tally),
            flags=tally.flags,
            words=tally.words,
            words_wanted=wanted,
            seconds_wanted=round(wanted / lengths.words_per_second, 1),
        )

    def _advice(self, tally: Tally) -> Advice:
        manifest, last = self._scorer.pipeline.manifest, self._turns[-1]
        if tally.disclosures:
            return "escalate"
        if (
            tally.words >= manifest.lengths.saturation
            and not tally.refusal(manifest)
            and tally.is_on_topic(manifest)
        ):
            return "enough"
        if last.role == "interviewer":
            return "keep_listening"
        at_sentence_end = last.text.rstrip().endswith((".", "?", "!"))
        long_enough = manifest.lengths.keep_listening if at_sentence_end else manifest.lengths.move_on
        return "next_question" if self._final or self._open.words >= long_enough else "keep_listening"
