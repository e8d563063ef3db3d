"""What people call a table's columns."""

from collections.abc import Sequence
from itertools import product

from heedful.reading.labels import kind_of
from heedful_runtime.patterns import pattern

# In order of preference.
TEXT = (
    "text utterance utterance_text transcript content message message_text value speech dialogue dialog "
    "sentence transcription words said body caption parts response answer reply line"
)
SPEAKER = (
    "role speaker_role speaker speaker_name speaker_label speaker_id spk spkr who from sender author talker "
    "party voice interlocutor actor person name channel"
)
START = "start start_time starttime begin begin_time onset timestamp time_stamp timecode time"
END = "end end_time endtime stop stop_time offset"
ORDER = "turn turn_id turn_index turn_number utterance_id utterance_index sequence seq order index"
PAIRS = (
    *(("question", "answer"), ("question", "response"), ("prompt", "response"), ("prompt", "answer")),
    *(("q", "a"), ("question_text", "answer_text"), ("question_text", "response_text")),
    *(("question", "participant_response"), ("bot", "user"), ("clinician", "patient")),
    *(("interviewer", "participant"), ("therapist", "client"), ("doctor", "patient"), ("assistant", "user")),
)
# These are pairs only if both columns hold speech and no other names the speaker.
LIKELY_PAIRS = (
    ("question", "text"),
    *product(("message", "user_message", "input", "user_input", "query"), ("response", "reply", "answer")),
)
_HEADER_WORDS = frozenset([*TEXT.split(), "speaker", *(answered for _, answered in PAIRS)])
_SUFFIX = r"(?:_?(?:id|no|number|num|name|code|key|uuid))?"
INTERVIEW = pattern(
    r"(?:interview|conversation|conv|session|transcript|dialogue|dialog|call|recording|meeting|chat|thread"
    rf"|encounter|visit|consultation|file|document|doc|case|wave|timepoint){_SUFFIX}"
)
PERSON = pattern(
    rf"(?:participant|patient|subject|subj|client|respondent|user|interviewee|person|p|ppt|mrn){_SUFFIX}"
)
_UNIT = pattern(r"_(?:s|sec|secs|seconds|ms)$")


def find(names: Sequence[str], wanted: str) -> int | None:
    bare = [_UNIT.sub("", name) for name in names]
    return next((bare.index(name) for name in wanted.split() if name in bare), None)


def is_header(names: list[str]) -> bool:
    if (
        _HEADER_WORDS.isdisjoint(names)
        or sum(map(bool, names)) < 2
        or any(name.count("_") > 9 for name in names)
    ):
        return False
    if "speaker" in names or any(a in names and b in names for a, b in (*PAIRS, *LIKELY_PAIRS)):
        return True
    has_companion = find(names, f"{SPEAKER} {START} {ORDER} id") is not None or any(
        INTERVIEW.fullmatch(name) or PERSON.fullmatch(name) or name.endswith("_id")
        for name in names
        if name not in TEXT.split() and not kind_of(name)
    )
    return find(names, TEXT) is not None and (has_companion or "text" in names or "utterance" in names)
