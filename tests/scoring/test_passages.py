from hypothesis import given, settings
from hypothesis import strategies as st

from heedful_runtime.passages import MAX_WORDS, passages_of
from heedful_runtime.transcript import Turn
from heedful_runtime.words import plain, words_in

PIECES = st.sampled_from(
    ["low", "I", "don't", "and", "end.", "um,", "<laughter>", "2.5", "é", "眠れない", "okay", "\n"]
)
TURNS = st.builds(
    Turn,
    role=st.sampled_from(["interviewer", "participant"]),
    text=st.lists(PIECES, max_size=120).map(" ".join),
)


def said(text):
    return Turn(role="participant", text=text)


def asked(text):
    return Turn(role="interviewer", text=text)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(TURNS, max_size=6), st.booleans())
def test_spans_cover_every_participant_word_once_and_in_order(turns, join):
    passages = passages_of(turns, join)
    spanned = [turns[span.turn].text[span.start : span.end] for p in passages for span in p.spans()]
    assert words_in(" ".join(spanned)) == [
        w for t in turns if t.role == "participant" for w in words_in(t.text)
    ]
    assert all(0 < passage.words <= MAX_WORDS for passage in passages)


def test_typed_and_spoken_text_are_spelled_alike():
    assert plain(words_in("I don’t know. I'm OK! <laughter>")) == "i don't know i'm okay"
    assert plain(words_in("um i dont uh know im okay")) == "i don't know i'm okay"
    assert plain(words_in("Uh-huh. Mm-hmm.")) == "yeah yeah"
    assert plain(words_in("mm hmmmm")) == "yeah"


def test_brackets_that_hold_speech_are_kept():
    assert words_in("[sighs] fine (not really)") == ["fine", "not", "really"]


def test_an_answer_runs_on_across_a_backchannel_but_not_across_a_question():
    turns = [
        asked("How are you?"),
        said("I have been"),
        asked("Mm, okay."),
        said("low"),
        asked("Why?"),
        said("Work"),
    ]
    assert [(p.question, p.text) for p in passages_of(turns)] == [
        ("how are you", "i have been low"),
        ("why", "work"),
    ]
    assert len(passages_of(turns, join_backchannels=False)) == 3


def test_a_long_answer_is_cut_at_a_sentence_end():
    first, second = passages_of([said("one " * 29 + "end. " + "two " * 30)])
    assert (first.words, first.text[-3:], second.text[:3]) == (30, "end", "two")


def test_no_short_phrase_is_cut_in_two_where_there_is_no_punctuation():
    for before in range(30, 45):
        passages = passages_of([said("word " * before + "better off without me " + "word " * 30)])
        assert any("better off without me" in passage.text for passage in passages)


def test_lower_case_keeps_every_offset():
    text = "İstanbul İS Where I’m sad. ẞ ΣΑΣ"
    (passage,) = passages_of([said(text)])
    assert [text[start:end] for _, start, end in passage.exchange.places] == text.replace(".", "").split()
    assert passage.exchange.sentence_ends == {5}
