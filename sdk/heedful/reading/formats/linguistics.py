"""TalkBank's CHAT and Praat's TextGrid, through the libraries of the `linguistics` extra."""

from contextlib import suppress
from itertools import pairwise

from heedful.reading.labels import key_of, kind_of, word_set
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.errors import InputError, MissingExtraError
from heedful_runtime.patterns import pattern

_EVENT_OR_SPACE = pattern(r" ?&=\S{1,60}| (?:\+[./!?\"]{1,4})?(?=[.,?!](?: |$))")
# Scopes, repeat counts and unclosed brackets add no words, and can stall the parser.
_COSTLY = pattern(r"(?<![\[+])[<>]|\[x [^\[\]]{0,20}\]|\((?![^()]{0,40}\))")
_PLACE_OR_VALUE = pattern(r'(?:item|intervals|points) ?\[|((?:name|text|mark) ?= ?")')
_NOT_SPEECH = word_set("phones phone phonemes syllables notes note comments comment noise events gloss pos")
_DECLARED_INTERVALS = pattern(r"intervals: size = (\d{1,9})")


def read_chat(text: str, options: Options) -> list[Utterance]:
    try:
        import pylangacq
    except ImportError:
        raise MissingExtraError.of("linguistics", "Reading a CHAT file") from None
    text = _COSTLY.sub("", text)
    with suppress(ValueError):
        chat = pylangacq.CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
        # A code such as "SU1" says less than the role that the header gives it.
        labels = {
            person.code: f"{person.code} ({person.role})"
            for person in chat.participants()
            if kind_of(key_of(person.role)) and not kind_of(key_of(person.code))
        }
        return [
            Utterance(
                labels.get(utterance.participant, utterance.participant),
                _EVENT_OR_SPACE.sub("", utterance.audible or ""),
                *(mark / 1000 for mark in utterance.time_marks or ()),
            )
            for utterance in chat.utterances()
            if utterance.participant
        ]
    raise InputError("The CHAT file is damaged. Check it with CLAN.")


def read_textgrid(text: str, options: Options) -> list[Utterance]:
    try:
        from praatio.utilities.errors import PraatioException
        from praatio.utilities.textgrid_io import parseTextgridStr
    except ImportError:
        raise MissingExtraError.of("linguistics", "Reading a TextGrid") from None
    damaged = InputError("The TextGrid is damaged or cut short. Save it again from Praat as a text file.")
    if any(a and b for a, b in pairwise(_PLACE_OR_VALUE.findall(text))):  # one would be lost
        raise damaged
    with suppress(PraatioException, ValueError, LookupError, AttributeError):
        compact = "\n".join(filter(None, map(str.strip, text.splitlines())))
        grid = parseTextgridStr(compact.replace('"TextGrid"\n', '"TextGrid"\n\n', 1) + "\n", True)
        tiers = [tier for tier in grid["tiers"] if tier["class"] == "IntervalTier"]
        if sum(len(tier["entries"]) for tier in tiers) >= sum(map(int, _DECLARED_INTERVALS.findall(text))):
            utterances = [
                Utterance(tier["name"].removesuffix(" - words"), label, float(start), float(end))
                for tier in tiers
                if _NOT_SPEECH.isdisjoint(key_of(tier["name"]).split())
                for start, end, label in tier["entries"]
                if label not in ("", "sil", "sp")
            ]
            return sorted(utterances, key=lambda utterance: utterance.start or 0)
    raise damaged
