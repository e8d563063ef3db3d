"""Telling one interview from several in JSON, as programs really log it."""

import json

import pytest

from heedful.reading import as_transcript, read, read_many
from heedful_runtime.errors import InputError
from reading.samples import EXPECTED, TURNS, heard

MESSAGES = [
    {"role": "user" if role == "participant" else "assistant", "content": text} for role, text in TURNS
]
TWO = [message | {"conversationId": id} for id in "ab" for message in MESSAGES]


def as_lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("write", [json.dumps, as_lines])
@pytest.mark.parametrize(
    "call",
    [
        lambda id: [{"role": "tool", "tool_call_id": id, "content": "looked it up", "timestamp": None}],
        lambda id: [
            {"type": "function_call", "call_id": id, "name": "look_up", "arguments": "{}"},
            {"type": "function_call_output", "call_id": id, "output": "looked it up"},
        ],
    ],
)
def test_tool_calls_do_not_split_a_log(call, write, save):
    log = [record for n, message in enumerate(MESSAGES) for record in [message, *call(f"call_{n}") * (n % 2)]]
    assert heard(read(save(write(log)))) == EXPECTED


@pytest.mark.parametrize("missing", [{}, {"id": None}])
def test_ids_of_the_assistants_messages_do_not_split_a_log(missing, save):
    log = [m | (missing if m["role"] == "user" else {"id": f"msg_{n}"}) for n, m in enumerate(MESSAGES)]
    assert heard(read(save(json.dumps(log)))) == EXPECTED


def test_an_id_on_each_interviews_first_record_still_splits(save):
    log = [record for id in "ab" for record in [MESSAGES[0] | {"id": id}, *MESSAGES[1:]]]
    assert [found.id for found in read_many(save(json.dumps(log)))] == ["a", "b"]


@pytest.mark.parametrize(
    "value",
    [
        {"messages": TWO},
        {"count": 2, "results": TWO},
        {"data": {"rows": TWO}},
        {"data": {id: {"messages": MESSAGES} for id in "ab"}},
        {"results": [{"id": id, "messages": MESSAGES} for id in "ab"]},
    ],
)
def test_wrapped_interviews_are_neither_merged_nor_dropped(value, save):
    found = [(each.id, heard(each)) for each in read_many(save(json.dumps(value)))]
    assert found == [("a", EXPECTED), ("b", EXPECTED)]


def test_a_wrapper_with_an_id_is_one_interview():
    assert heard(as_transcript({"id": "p1", "messages": TWO[:2] + TWO[len(MESSAGES) + 2 :]})) == EXPECTED


def test_messages_with_segments_are_not_interviews():
    log = {"messages": [message | {"segments": [{"start": 0}]} for message in MESSAGES]}
    assert heard(as_transcript(log)) == EXPECTED


def test_one_of_two_conversations_is_not_picked():
    with pytest.raises(InputError, match="several conversations"):
        as_transcript({"version": 1, "first": MESSAGES, "second": MESSAGES})


def test_an_empty_text_does_not_hide_the_content():
    assert heard(as_transcript([message | {"text": ""} for message in MESSAGES])) == EXPECTED


def test_words_under_an_unknown_key_are_not_silence():
    with pytest.raises(InputError, match='item 1 is an object without "text"'):
        as_transcript([MESSAGES[0], {"role": "user", "content": {"answer": "I feel low."}}])


def test_a_data_frames_missing_role_is_a_clear_error():
    missing = pytest.importorskip("pandas").NA
    with pytest.raises(InputError, match="Item 1 has no role"):
        as_transcript([MESSAGES[0], {"role": missing, "text": "I feel low."}])


@pytest.mark.parametrize("write", [json.dumps, as_lines])
@pytest.mark.parametrize("name", ["request_id", "requestId", "trace_id"])
def test_a_request_is_not_an_interview(name, write, save):
    log = [message | {name: f"req_{(n + 1) // 2}"} for n, message in enumerate(MESSAGES)]
    assert heard(read(save(write(log)))) == EXPECTED


def test_a_request_a_row_is_one_interview(save):
    rows = ["r1,I feel low.,How long have you?", "r2,I don't know.,Do you sleep?", "r3,I don't know.,Why?"]
    transcript = read(save("\n".join(["request_id,prompt,response", *rows])))
    assert [turn.role for turn in transcript.turns] == ["participant", "interviewer"] * 3


def test_requests_that_each_hold_a_whole_interview_stay_apart(save):
    log = [message | {"request_id": id} for id in "ab" for message in MESSAGES]
    assert [found.id for found in read_many(save(json.dumps(log)))] == ["a", "b"]


@pytest.mark.parametrize("name", ["conversation_id", "threadId", "session", "user_id", "id"])
@pytest.mark.parametrize("participant", [None, "user"])
def test_a_list_of_several_interviews_is_refused_as_its_file_is(name, participant, save):
    log = [message | {name: id} for id in "ab" for message in MESSAGES]
    for source in (log, save(json.dumps(log))):
        with pytest.raises(InputError, match="several interviews"):
            as_transcript(source, participant=participant)


@pytest.mark.parametrize(
    "fields",
    [
        lambda n: {"conversation_id": "a", "id": n},
        lambda n: {"conversation_id": None if n else "a"},
        lambda n: {"request_id": n // 2},
        lambda n: {"response_id": n // 2},
        lambda n: {"id": n, "parent_id": n - 1, "created": n // 10},
        lambda n: {"id": n} if n % 3 else {},
        lambda n: {"user_id": MESSAGES[n]["role"] + "7"},
    ],
)
def test_other_ids_leave_a_list_as_it_is(fields):
    log = [message | fields(n) for n, message in enumerate(MESSAGES)]
    assert as_transcript(log) == as_transcript(MESSAGES)
