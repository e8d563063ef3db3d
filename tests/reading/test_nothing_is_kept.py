import gc
from contextlib import suppress

import pytest

import heedful

LAYOUTS = {
    "labels above": "Interviewer\nHow are you\nParticipant\n{0}\n{0} again\n",
    "a colon in speech": "Interviewer: How are you?\nParticipant: Well.\n{0}: I feel low.\n",
    "captions": "1\n00:00:01,000 --> 00:00:02,000\nParticipant: Well\n{0}\n",
    "table": "speaker,text\nInterviewer,How are you?\nParticipant,{0}\n",
    "table without a header": "Interviewer\t{0}\nParticipant\t{0} too\n",
    "refused": "Robin: {0}\n{0}: fine\nAvery: {0}\n",
}


def is_held(first_half, second_half):
    """Whether any live object refers to a string with both halves together."""
    gc.collect()
    holders = gc.get_objects()
    while holders:
        held = gc.get_referents(*holders)
        if any(type(each) is str and first_half + second_half in each.lower() for each in held):
            return True
        holders = [each for each in held if type(each) in (tuple, dict) and not gc.is_tracked(each)]
    return False


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_cache_holds_a_word_after_the_call(layout, tmp_path):
    halves = "zq", layout.replace(" ", "")
    path = tmp_path / "interview"
    path.write_text(LAYOUTS[layout].format("".join(halves)))
    with suppress(heedful.HeedfulError):
        heedful.score(path)
    assert not is_held(*halves)


def test_a_session_holds_its_words_until_it_is_reset():
    session = heedful.Session()
    session.add("participant", "".join(["zq", "live"]))
    assert is_held("zq", "live")
    session.reset()
    assert not is_held("zq", "live")
