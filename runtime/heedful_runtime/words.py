"""What counts as a word, and a spelling that is the same for typed and spoken text."""

import re
from collections.abc import Iterator

from heedful_runtime.patterns import pattern

# Capped, so that text without spaces cannot make one endless word. "a-z" only makes it faster.
WORD = re.compile(r"[a-z\w][a-z'\w]{0,29}(?<!')")
SENTENCE_END = re.compile(r"[.?!](?<=\w.)")

# What a transcriber puts in brackets. Narrow, because "(crying every night)" is something a person said.
SOUND = (
    r"(?:(?:long|short|brief|deep|heavy|nervous|background|both|\w{2,10}ly) )?"
    r"(?:(?:inaudible|unintelligible|indistinct|cross ?talk|overlap)[\w :]{0,16}"
    r"|(?:laugh|chuckl|giggl|sigh|cough|sniffl?|sobb?|cry|cries|yawn|exhal|inhal|nod|shrug|paus|silenc|nois"
    r"|music|applaus|unclear|clears (?:\w{3,5} )?throat|phone ring|sync|blank_audio)(?:e|e?s|ed|ing|ter)?"
    r"(?: \w{2,10}ly| playing|[ :,]{1,2}\d[\w :.]{0,12})?)"
)
_MARK = pattern(rf"[<\[(]\(?\s?{SOUND}(?:(?: [\w :]{{0,11}})?[>\]]|\s?\)\)?)", re.IGNORECASE)
_FILLERS = "um umm ummm uh uhh uhm er erm err ah ahh eh hm hmm hmmm mm mmm"
_CONTRACTIONS = (
    "aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he's i'd i'm i've isn't she's "
    "shouldn't that's there's they'd they're they've wasn't weren't what's won't wouldn't you're it's"
)
_RESPELLED = (
    dict.fromkeys(_FILLERS.split(), "")
    | {word.replace("'", ""): word for word in _CONTRACTIONS.split()}
    | {"ok": "okay", "mhm": "yeah", "mmhmm": "yeah", "mhmm": "yeah"}
)
_AGREEMENT = pattern(r"\b(?:uh huh|mm+ hm+)\b")
_HUMS = frozenset(["huh", *("h" + "m" * count for count in range(1, 30))])
_IRREGULAR = _HUMS.union(_RESPELLED)
_BACKCHANNEL_WORDS = (
    "okay right yeah yes yep sure alright all i see go on oh aw huh aha nice good great awesome cool fine "
    "wow gotcha got it understood thanks and so"
)
_BACKCHANNELS = frozenset(_BACKCHANNEL_WORDS.split())
_BACKCHANNEL_LENGTH = 40
_OPENING_WORDS = (
    "yes yeah yep yup aye no nope nah not never nothing none hardly barely rarely sometimes occasionally "
    "often always constantly most mostly every nearly definitely absolutely suppose guess only do have am "
    "don't haven't can't wouldn't pretty bit fine good great okay bad badly terrible awful"
)
_REPLY_OPENERS = frozenset(_OPENING_WORDS.split())
_REPLY_WORDS = 7


def without_marks(text: str) -> str:
    """Blank out marks such as `<laughter>`, keeping every offset."""
    if "<" in text or "[" in text or "(" in text:
        return _MARK.sub(lambda mark: " " * len(mark[0]), text)
    return text


def _folded(text: str) -> str:
    """Lower case, with one apostrophe and no marks, keeping every offset."""
    if not text.isascii():
        text = text.replace("’", "'").replace("´", "'").replace("İ", "i")  # İ alone lowers to two characters
    return without_marks(text).replace("`", "'").lower()


def words_in(text: str) -> list[str]:
    """In lower case."""
    return WORD.findall(_folded(text))


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    return map(re.Match.span, WORD.finditer(_folded(text)))


def sentence_lengths(text: str) -> list[int]:
    """How many words come before each sentence's end, and then how many are left."""
    return [len(WORD.findall(sentence)) for sentence in SENTENCE_END.split(_folded(text))]


def plain(words: list[str]) -> str:
    """Without fillers, and in one spelling, so that style cannot be a cue."""
    if _IRREGULAR.isdisjoint(words):
        return " ".join(words)
    if not _HUMS.isdisjoint(words):
        words = _AGREEMENT.sub("yeah", " ".join(words)).split()
    return " ".join(filter(None, map(_RESPELLED.get, words, words)))


def is_backchannel(text: str) -> bool:
    """Whether an interviewer's turn only says "go on"."""
    if len(text) > _BACKCHANNEL_LENGTH:
        return False
    return _BACKCHANNELS.issuperset(plain(words_in(text)).replace("thank you", "").split())


def is_reply(answer: str) -> bool:
    """Whether a plain answer leans on its question: it is very short, or opens as a reply does."""
    words = answer.split()
    return len(words) <= _REPLY_WORDS or not _REPLY_OPENERS.isdisjoint(words[:3])


def prompt_key(prompt: str) -> str:
    """A plain prompt without its leading backchannels, which vary from one interview to the next."""
    words = prompt.split()
    first = next((i for i, word in enumerate(words) if word not in _BACKCHANNELS), 0)
    return " ".join(words[first:])
