"""How interviewers and participants sound: one asks about "you", the other answers with "I"."""

import re
from collections.abc import Iterable

from heedful_runtime.patterns import pattern

_SENTENCE_END = pattern(r"(?<=[.?!…])\s+|\n")
_LEAD = (
    r"\W{0,4}(?:(?:so|and|okay|ok|right|well|now|um|uh|alright|but|good|great|yeah|i see|please|also|then)"
    r"\W{1,3}){0,4}"
)
_AUXILIARY = r"(?:do|does|did|have|has|are|is|was|were|would|could|can|will)"
_WH = r"(?:how|what|when|where|why|who|which)"
_ASKING = pattern(
    rf"{_LEAD}(?:{_AUXILIARY} (?!i )(?:\w+ ){{0,3}}your?\b"
    rf"|{_WH}(?:['’]s|(?: \w+){{0,3}} {_AUXILIARY})(?: \w+){{0,6}} your?\b)"
)
_REQUEST = pattern(rf"{_LEAD}(?:tell (?:me|us)|describe|(?:talk|walk|take) me through)\b")
_IN_EVERY_PROMPT = ("you", "tell ", "describe", "through")
_ASKING_MIDWAY = pattern(
    rf"\b(?:{_WH} (?:\w{{1,12}} )?{_AUXILIARY} your?|tell me about|have you (?:been|ever|had|noticed)"
    r"|do you (?:have|feel|ever|get))\b"
)
_FIGURE_OF_SPEECH = pattern(
    r"\b(?:you know(?: what i mean)?(?=\W{0,3}$|,)|you (?:believe|imagine|mean|even|see\?)|thank you"
    r"|how (?:do|can|are) you (?:explain|tell|go on|stop|supposed|meant)|what (?:do|can) you do(?: when|\?)"
    r"|why (?:are you (?:like|so|such)|(?:can|won)['’]?t you just)|wrong with you)"
)
_REPORTED = pattern(r"[\"“”]|(?<!you )\b(?:asked|asks|asking|said|says|saying|was like)\b")
_YOU = pattern(r"\byou(?:r|rself)?\b", re.I)
_ME = pattern(r"\b(?:i|my|myself|im|ive)\b", re.I)
# What a participant asks in return.
_ON_OWN_BEHALF = pattern(
    r"\b(?:(?:i|my)\b(?! see)|(?:hear|give|send|show|help|see|call|refer) me|repeat|that again)"
)
_CHECKLIST = pattern(rf"{_LEAD}(?:any|{_AUXILIARY} (?:there|any))")
_YES_OR_NO = pattern(r"\W{0,3}(?:(?:um|uh)\W{1,3})?(?:yes|yeah|no|nope|not really)\b")
_ACKNOWLEDGEMENT = pattern(
    r"(?:(?:i see|i understand|okay|ok|right|alright|thanks|thank you|(?:last|next|final) question)\W{0,3})+$"
)
_RETOLD_ANSWER = pattern(
    r"i (?:just |always )?(?:say|said|tell|told|lie|lied|nod|nodded)\b(?! (?:you|in|awake))"
)
_TO_A_READER = pattern(
    r"\Adear \w|\b(?:does anyone else|has anyone else|any of you|any advice|need advice|keeps? asking me)\b"
)
_LONGEST_SENTENCE = 300


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.lower()) if sentence.strip()]


def _is_prompt(sentence: str) -> bool:
    if "you" not in sentence:
        return bool(_REQUEST.match(sentence))
    sentence = _FIGURE_OF_SPEECH.sub("", sentence[:_LONGEST_SENTENCE].strip())
    if sentence.endswith("?"):
        return bool(_YOU.search(sentence)) and not _REPORTED.search(sentence)
    if _REQUEST.match(sentence) or _ASKING.match(sentence):
        return True
    return not ends_sentence(sentence) and not _ME.search(sentence) and bool(_ASKING_MIDWAY.search(sentence))


def prompts(text: str) -> bool:
    """Whether the text asks the listener about themselves."""
    text = text.lower()
    return any(map(text.__contains__, _IN_EVERY_PROMPT)) and any(map(_is_prompt, _sentences(text)))


def asks(text: str) -> bool:
    return text.rstrip().endswith("?") or prompts(text)


def acknowledges(text: str) -> bool:
    return len(text) < 60 and bool(_ACKNOWLEDGEMENT.match(text.strip().lower()))


def self_reference(text: str) -> int:
    """How many more times the text says "I" than "you"."""
    return len(_ME.findall(text)) - len(_YOU.findall(text))


def is_personal(text: str) -> bool:
    return bool(_ME.search(text) or _YOU.search(text))


def ends_sentence(text: str) -> bool:
    return text.rstrip(" \t\"'”’)]*").endswith((".", "?", "!", "…"))


def reads_as_two_people(texts: Iterable[str]) -> bool:
    """Whether questions are put and answered too often for one person's rhetoric."""
    text = "\n".join(texts)
    sentences = _sentences(text)
    is_prompt = [_is_prompt(sentence) and not _ON_OWN_BEHALF.search(sentence) for sentence in sentences]
    exchanges = 0
    for index, sentence in enumerate(sentences):
        has_answer = index + 1 < len(sentences) and not is_prompt[index + 1]
        if len(sentence) > _LONGEST_SENTENCE:
            exchanges += len(_ASKING_MIDWAY.findall(_FIGURE_OF_SPEECH.sub("", sentence)))
        elif has_answer and is_prompt[index]:
            exchanges += not _RETOLD_ANSWER.match(sentences[index + 1])
        elif has_answer and sentence.endswith("?") and _YES_OR_NO.match(sentences[index + 1]):
            exchanges += bool(_CHECKLIST.match(sentence)) and not _ME.search(sentence)
    needed = 2 if any(is_prompt[:3]) else 3
    if exchanges and any(map(_TO_A_READER.search, sentences)):  # a letter or a post puts questions too
        needed += 2
    return exchanges >= max(needed, len(text.split()) / 400)
