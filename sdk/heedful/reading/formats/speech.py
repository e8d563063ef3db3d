"""Replies of speech-to-text services. Most hold the text several times; each reader takes it once."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from heedful.reading import cues, limits
from heedful.reading.utterance import Utterance, seconds
from heedful_runtime.errors import InputError

Json = Mapping[str, Any]
_PAUSE = 0.5
_PUNCTUATION = frozenset(".,?!;:")


@dataclass(slots=True)
class _Piece:
    """A word or a phrase."""

    channel: object
    speaker: object
    text: str = field(repr=False)
    start: float | None
    end: float | None


def _first(item: Json, *keys: str) -> Any:
    for key in keys:
        if (value := item.get(key)) is not None:
            return value
    return None


def _piece(item: Json, text: str | None = None, channel: object = None, per_second: int = 1) -> _Piece:
    if text is None:
        text = _first(item, "punctuated_word", "text", "word", "transcript", "value") or ""
    start = _first(item, "start", "start_time", "startTime", "startOffset", "start_offset", "ts")
    end = _first(item, "end", "end_time", "endTime", "endOffset", "end_offset", "end_ts")
    return _Piece(
        _first(item, "channel", "channel_label") if channel is None else channel,
        item.get("speakerTag")  # Google's 0 is nobody
        or item.get("speaker_tag")
        or _first(item, "speaker", "speaker_label", "speakerLabel", "speaker_id", "speaker_name"),
        text.strip(),
        seconds(start, per_second),
        seconds(end, per_second),
    )


def _segments(items: Iterable[Json], per_second: int = 1) -> Iterator[_Piece]:
    """Whisper, WhisperX, OpenAI, AssemblyAI and their like. A segment's words may know the speaker better."""
    for item in items:
        if item.get("type") in ("audio_event", "spacing"):
            continue
        whole = _piece(item, per_second=per_second)
        words = _first(item, "words", "elements") or ()
        voices = {word.get("speaker") for word in words if isinstance(word, Mapping)} - {None}
        if voices and whole.speaker is None:
            whole.speaker = next(iter(voices))
        if whole.text and (len(voices) < 2 or len(words) < len(whole.text.split())):
            yield whole
            continue
        speaker = next((word["speaker"] for word in words if word.get("speaker") is not None), whole.speaker)
        for word in words:
            piece = _piece(word, channel=whole.channel, per_second=per_second)
            speaker = piece.speaker = speaker if piece.speaker is None else piece.speaker
            yield piece


def _assemblyai(reply: Json) -> Iterator[_Piece]:
    return _segments(reply.get("utterances") or reply.get("words") or (), per_second=1000)


def _amazon(reply: Json) -> Iterator[_Piece]:
    results = reply["results"]
    speakers = {  # older jobs name the speakers only here
        seconds(item["start_time"]): item.get("speaker_label", segment.get("speaker_label"))
        for segment in (results.get("speaker_labels") or {}).get("segments", ())
        for item in segment["items"]
    }
    channels = (results.get("channel_labels") or {}).get("channels") or [results]
    for channel in channels:
        for item in channel["items"]:
            piece = _piece(item, item["alternatives"][0]["content"], channel.get("channel_label"))
            piece.speaker = piece.speaker or speakers.get(piece.start)
            yield piece


def _deepgram(reply: Json) -> Iterator[_Piece]:
    for number, channel in enumerate(reply["results"]["channels"]):
        best = channel["alternatives"][0]
        for item in best.get("words") or reply["results"].get("utterances") or [best]:
            if item.get("channel", number) == number:
                yield _piece(item, channel=number)


def _google(reply: Json) -> Iterator[_Piece]:
    by_channel: dict[object, list[Json]] = {}
    for result in reply["results"]:
        best = (result.get("alternatives") or [{}])[0]
        if "content" in best:  # Speechmatics: a result is a word
            yield _piece({**result, **best}, best["content"])
            continue
        words = best.get("words") or [best]
        earlier = by_channel.setdefault(_first(result, "channelTag", "channel_tag") or None, [])
        first = _piece(words[0])
        if earlier and first.speaker:  # with diarization, the last result says everything again
            opening = _piece(earlier[0])
            starts_again = first.start is not None and (first.text, first.start) == (
                opening.text,
                opening.start,
            )
            if starts_again or len(words) > 2 * len((best.get("transcript") or "").split()):
                earlier.clear()
        earlier += words
    for channel, words in by_channel.items():
        yield from (_piece(word, channel=channel) for word in words)


def _azure(reply: Json) -> Iterator[_Piece]:
    for phrase in _first(reply, "recognizedPhrases", "phrases"):
        best = (phrase.get("nBest") or [phrase])[0]
        unit, per_second = ("InTicks", 1e7) if "offsetInTicks" in phrase else ("Milliseconds", 1e3)
        start, length = (seconds(phrase.get(name + unit), per_second) for name in ("offset", "duration"))
        piece = _piece(phrase, _first(best, "display", "text", "lexical") or "")
        piece.start, piece.end = start, None if start is None else start + (length or 0)
        yield piece


def _reader_for(reply: Json) -> Callable[[Json], Iterable[_Piece]] | None:
    results = reply.get("results")
    if isinstance(results, Mapping):
        if "channels" in results:
            return _deepgram
        if "items" in results or "channel_labels" in results:
            return _amazon
    if isinstance(results, list) and any(isinstance(r, Mapping) and "alternatives" in r for r in results):
        return _google
    if "recognizedPhrases" in reply or "phrases" in reply:
        return _azure
    if "audio_url" in reply or "audio_duration" in reply:
        return _assemblyai
    for key in ("segments", "monologues", "chunks", "words"):
        if reply.get(key) and isinstance(reply[key], list):
            return lambda reply: _segments(reply[key])
    return None


def is_reply(value: Json) -> bool:
    return _reader_for(value) is not None


def read_reply(reply: Json) -> list[Utterance] | None:
    """None if no service writes this shape."""
    reader = _reader_for(reply)
    if reader is None:
        return None
    with suppress(LookupError, TypeError, AttributeError):
        return _utterances([piece for piece in reader(reply) if piece.text])
    raise InputError("This speech-to-text reply lacks fields that its service writes. Save it again, whole.")


def _utterances(pieces: list[_Piece]) -> list[Utterance]:
    limits.check_length([piece.text for piece in pieces])
    channels: dict[object, list[_Piece]] = {}
    for piece in pieces:
        channels.setdefault(piece.channel, []).append(piece)
    # A mono recording saved as stereo says everything twice.
    distinct = {tuple(piece.text for piece in said): said for said in reversed(channels.values())}
    if len(distinct) < 2:
        return [phrase for said in distinct.values() for phrase in _phrases(said, "", True)]
    phrases: list[Utterance] = []
    for said in distinct.values():
        channel = str(said[0].channel)
        is_shared = len({piece.speaker for piece in said} - {None}) > 1
        phrases += _phrases(said, f"channel {channel}" if channel.isdigit() else channel, is_shared)
    return sorted(phrases, key=lambda phrase: phrase.start or 0)


def _phrases(pieces: list[_Piece], channel: str, by_speaker: bool) -> Iterator[Utterance]:
    for run in _runs(pieces):
        text = "".join([piece.text if piece.text in _PUNCTUATION else " " + piece.text for piece in run])
        speaker = run[0].speaker if by_speaker else ""
        if isinstance(speaker, Mapping):
            speaker = _first(speaker, "name", "id")
        label = None if speaker is None else f"{channel} {speaker}".strip()
        end = next((piece.end for piece in reversed(run) if piece.end is not None), None)
        yield Utterance(label, text, run[0].start, end)


def _runs(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    """Words up to a pause or a full stop, so that overlapping channels do not chop each other up."""
    word = pieces[0]
    run = [word]
    for piece in pieces[1:]:
        if piece.text not in _PUNCTUATION:
            has_paused = (piece.start or 0) - (word.end or piece.start or 0) > _PAUSE
            if has_paused or piece.speaker != word.speaker or cues.ends_sentence(run[-1].text):
                yield run
                run = []
            word = piece
        run.append(piece)
    yield run
