"""What a speaker's label says by itself."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from heedful.reading.remembering import remembered
from heedful_runtime.patterns import pattern

Kind = Literal["participant", "interviewer", "companion", "machine"]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    "i me my we our you your he she his her they their it its this that these those there here the a an and "
    "or but so if is was are were be been am have has had do did not no to at in on for with by from as "
    "like about around until till after before what how why when said says say asked told thought"
)
_PARTICIPANT = word_set("participant user patient client interviewee respondent subject human par pt caller")
_INTERVIEWER = word_set(
    "interviewer assistant clinician therapist doctor dr counselor counsellor investigator inv int "
    "researcher moderator facilitator nurse gp physician psychiatrist psychologist practitioner provider "
    "examiner assessor coach agent bot chatbot ai model gpt chatgpt"
)
_COMPANION = word_set(
    "companion carer caregiver interpreter translator family relative observer chaperone "
    "advocate proxy representative navigator coordinator liaison"
)
# A mother may be the participant, so these words count only beside a role, as in "Patient's mother".
RELATIONS = word_set(
    "mother father mum mom dad parent wife husband spouse partner son daughter sister brother friend "
    "guardian grandmother grandfather aunt uncle child"
)
_MACHINE = word_set("system developer tool function ipython observation")
_MACHINE_OUTPUT = word_set("call calls result results output response message prompt use")
_CHAT = word_set("user human you assistant agent ai bot chatbot model gpt chatgpt claude gemini copilot")
_UNNAMED = pattern(r"(?:unknown|unidentified)(?: speaker)?|speaker unknown|none|null|nan|n a|na|uu|")
_NUMBERED = pattern(r"(?:speaker|spk|spkr|channel|ch|voice|person|guest|[a-z]) ?(?:\d{1,4}|\b[a-z])")
_ASIDE = pattern(
    r"[(\[](?:guest|external|unverified|host|co-host|cont(?:'d|’d|inued|\.)?|\w{2,4}/\w{2,5}"
    r"|(?:\w+ )?(?:laughs|sighs|cries|pauses|\w+ing|\w+ly))[)\]]"
)
_TOKEN = pattern(r"[^\W\d_]+|\d+")
MAX_LABEL = 80


@remembered
def _key(label: str) -> str:
    label = unicodedata.normalize("NFKC", label).casefold()
    tokens = _TOKEN.findall(_ASIDE.sub(" ", label)) or _TOKEN.findall(label)
    if len(tokens) == 2 and tokens[0] in ("q", "a", "question", "answer") and tokens[1].isdigit():
        return str(tokens[0])
    return " ".join(token.lstrip("0") or "0" for token in tokens)


def key_of(label: str) -> str:
    """The same for "[SPEAKER_01]:" and "Speaker 1 (cont'd)"."""
    return _key(label[:MAX_LABEL])


@remembered
def kind_of(key: str) -> Kind | None:
    words = [word for word in key.split() if not word.isdigit()]
    if not words or any(word in FUNCTION_WORDS for word in words if word not in ("the", "a", "no")):
        return None
    if words[0] in _MACHINE and (words[0] == "tool" or _MACHINE_OUTPUT.issuperset(words[1:])):
        return "machine"
    is_participant = not _PARTICIPANT.isdisjoint(words)
    is_interviewer = not _INTERVIEWER.isdisjoint(words)
    if is_interviewer and len(words) > 1 and {"dr", "ai"} >= _INTERVIEWER.intersection(words):
        is_interviewer = False  # a title or a name, not a role
    if is_interviewer:
        return "interviewer" if not is_participant or words[0] == "human" else None
    if not _COMPANION.isdisjoint(words):
        return "companion"
    if is_participant:
        is_anothers = not RELATIONS.isdisjoint(words) or "of" in words or "s" in words[1:-1]
        return "companion" if is_anothers else "participant"
    return None


def is_bare_role(key: str) -> bool:
    return key in _PARTICIPANT or key in _INTERVIEWER


def is_chat_role(key: str) -> bool:
    return all(word in _CHAT or word.isdigit() for word in key.split())


def mistyped_role(key: str, speakers: Iterable[str]) -> list[str]:
    """The role among the speakers, if any, of which this is a misspelling."""
    from difflib import get_close_matches

    return get_close_matches(key, list(filter(is_bare_role, speakers)), n=1, cutoff=0.84)


def is_unnamed(key: str) -> bool:
    return bool(_UNNAMED.fullmatch(key))


@remembered
def is_standard(key: str) -> bool:
    """Whether a label is a role or a numbered voice, rather than a name."""
    return bool(kind_of(key) or _NUMBERED.fullmatch(key))
