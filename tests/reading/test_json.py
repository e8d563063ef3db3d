"""Lists, corpora, chat logs and speech services' replies."""

import io
import json

import pytest

from heedful.reading import as_transcript, check_labels, entries, files_in, read, read_many
from heedful_runtime.errors import HeedfulError, InputError
from heedful_runtime.transcript import Interview, Turn
from reading.samples import EXPECTED, NAMES, TURNS, heard, sample, worded

ITEMS = [{"role": role, "text": text} for role, text in TURNS]


def test_turn_i_is_item_i_unchanged():
    items = [
        {"role": "system", "content": "Be brief."},
        {"role": "Assistant", "content": "How are you?"},
        {"role": "user", "content": "  Tired. <sighs>\nInterviewer: not a label"},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": {"mood": 3}},
        {"role": "user", "content": [{"type": "tool_result", "content": "hopeless"}]},
        Turn(role="participant", text="Very.", start=1),
    ]
    turns = as_transcript(items).turns
    assert [turn.text for turn in turns] == ["", "How are you?", items[2]["content"], "", "", "", "Very."]
    assert [turn.role for turn in turns if turn.text] == ["interviewer", "participant", "participant"]


def test_a_list_with_names():
    items = [{"speaker": NAMES[role == "participant"], "text": text} for role, text in TURNS]
    assert heard(as_transcript(items)) == EXPECTED
    assert as_transcript(items, participant="Avery").turns[0].role == "participant"


@pytest.mark.parametrize(
    "source",
    [
        *(
            None,
            7,
            b"bytes",
            "",
            " \n",
            [],
            {},
            ["zanzibar"],
            [None],
            [[]],
            {"turns": "zanzibar"},
            {"turns": []},
        ),
        *([{"role": "user"}], [{"text": "zanzibar"}], [{"role": "user", "text": 7}], {"zanzibar": 1}),
        [{"role": "narrator", "text": "zanzibar"}],
        [{"role": ["user"], "text": "zanzibar"}],
        [*ITEMS, {"role": "I told the doctor about zanzibar", "text": "user"}],
    ],
    ids=lambda source: repr(source)[:40],
)
def test_unusable_input_is_refused_without_quoting_it(source):
    with pytest.raises(HeedfulError) as error:
        as_transcript(source)
    assert "zanzibar" not in str(error.value)


@pytest.mark.parametrize(
    "name", ["visit.txt", "calls/Visit 3.VTT\n", r"C:\My Files\a b c d e f.docx", "/data/visit"]
)
def test_a_file_name_is_not_text(name):
    with pytest.raises(InputError, match="file name"):
        as_transcript(name)


def test_text_is_not_a_path():
    with pytest.raises(InputError) as error:
        read("I have been to zanzibar. " * 200)
    assert "zanzibar" not in str(error.value)
    with pytest.raises(InputError, match=r"absent\.txt.*no such file"):
        read("absent.txt")


def row(id, **fields):
    return json.dumps({"id": id, "turns": ITEMS, **fields}, ensure_ascii=False)


def test_a_corpus_row_keeps_its_fields(save):
    interview = read(save(row(7, label="1", phq=12, group=3, split="dev", meta={"site": "é"})))
    assert interview == Interview(
        id="7", turns=ITEMS, label=1, phq=12, group="3", split="dev", meta={"site": "é"}
    )
    check_labels(interview)


@pytest.mark.parametrize(
    "junk", [{"label": "maybe"}, {"label": 2}, {"phq": 99}, {"phq": [1]}, {"group": ["a"]}, {"split": {}}]
)
def test_a_junk_label_stops_training_but_not_scoring(junk, save):
    interview = read(save(row("a", **junk)))
    assert (heard(interview), interview.label, interview.phq) == (EXPECTED, None, None)
    with pytest.raises(InputError, match=f"'{next(iter(junk))}' must be"):
        check_labels(interview)


@pytest.mark.parametrize(
    "bad", [b'{"id": "x", "turns": [{"ro', b"\x81\xff\x00junk", b"[]", b"null", b'{"id": "x"}']
)
@pytest.mark.parametrize("place", [1, 2, 3])
def test_one_bad_line_costs_one_entry(bad, place):
    lines = [row(id, meta={"site": "é"}).encode() for id in "ab"]
    lines.insert(place - 1, bad)
    found = list(entries(io.BytesIO(b"\n".join(lines))))
    assert [entry.place for entry in found] == [1, 2, 3]
    with pytest.raises(HeedfulError):
        found.pop(place - 1).load()
    assert [(entry.id, entry.load().meta["site"]) for entry in found] == [("a", "é"), ("b", "é")]


def test_a_corpus_is_read_lazily():
    stream = io.BytesIO((row("a") + "\n").encode() * 2000)
    assert next(entries(stream)).id == "a"
    assert stream.tell() < 100_000


def test_a_json_list_of_interviews(save):
    rows = [{"turns": ITEMS, "id": "a"}, {"conversation_id": "b", "messages": ITEMS}]
    for content in (
        json.dumps(rows, indent=1),
        json.dumps({"interviews": rows}),
        "\n".join(map(json.dumps, rows)),
    ):
        assert [(t.id, heard(t)) for t in read_many(save(content))] == [("a", EXPECTED), ("b", EXPECTED)]


def test_a_folder_is_walked_in_order(save, tmp_path):
    for name in ("b.txt", "a/z.txt", ".hidden", ".git/x", "~$b.docx", "Thumbs.db", "b.lock"):
        save(sample("plain.txt"), name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert list(files_in(tmp_path)) == [tmp_path / "a/z.txt", tmp_path / "b.txt"]
    assert len(list(read_many(tmp_path))) == 2


CHATS = {
    "parts": lambda asks, text: {"role": "model" if asks else "user", "parts": [{"text": text}]},
    "from and value": lambda asks, text: {"from": "gpt" if asks else "human", "value": text},
    "type and data": lambda asks, text: {"type": "ai" if asks else "human", "data": {"content": text}},
    "capitals": lambda asks, text: {"Speaker": NAMES[not asks], "Text": text, "Sentiment": "neutral"},
    "ids": lambda asks, text: {"id": text[:9], "sender": "bot" if asks else "user", "message": text},
    "thinking": lambda asks, text: {
        "role": "assistant" if asks else "user",
        "content": [{"type": "thinking", "thinking": "hm"}, {"type": "input_text", "text": text}],
        "created": 1,
    },
}


@pytest.mark.parametrize("message", CHATS.values(), ids=CHATS)
def test_chat_logs(message, save):
    messages = [message(role == "interviewer", text) for role, text in TURNS]
    messages.insert(4, {"type": "function_call_output", "call_id": "1", "output": "hopeless"})
    for content in (
        json.dumps(messages),
        json.dumps({"log": {"messages": messages}}),
        "\n".join(map(json.dumps, messages)),
    ):
        assert heard(read(save(content))) == EXPECTED


def test_half_an_emoji_does_not_lose_the_file(save):
    assert heard(read(save(sample("chat_messages.json").replace("steady", "steady\\ud83d")))) == EXPECTED


def reply(name):
    return json.loads(sample(name))


@pytest.mark.parametrize("keeps_words", [True, False])
def test_segments_without_a_speaker(keeps_words):
    for index in range(len(reply("whisperx.json")["segments"])):
        whisperx = reply("whisperx.json")
        del whisperx["segments"][index]["speaker"]
        if not keeps_words:
            del whisperx["segments"][index]["words"]
        assert heard(as_transcript(whisperx)) == EXPECTED, index


def test_a_segment_that_spans_two_speakers():
    whisperx = reply("whisperx.json")
    question, answer = whisperx["segments"][1], whisperx["segments"].pop(2)
    question.update(text=question["text"] + " " + answer["text"], words=question["words"] + answer["words"])
    assert heard(as_transcript(whisperx)) == EXPECTED


def test_replies_with_other_features_switched_on_or_off():
    assert heard(as_transcript(reply("assemblyai.json") | {"utterances": None})) == EXPECTED
    assert heard(as_transcript({"response": reply("google_stt.json"), "done": True})) == EXPECTED
    stereo = reply("deepgram.json")
    stereo["results"]["channels"] *= 2
    assert heard(as_transcript(stereo)) == EXPECTED


def test_other_services():
    said = [(int(role == "participant"), text.split()) for role, text in TURNS]
    monologues = [{"speaker": who, "elements": [{"value": word} for word in text]} for who, text in said]
    words = [{"speaker_id": f"speaker_{who}", "text": word} for who, text in said for word in text]
    results = [
        {"alternatives": [{"speaker": f"S{who}", "content": word}]} for who, text in said for word in text
    ]
    for value in ({"monologues": monologues}, {"text": "all of it", "words": words}, {"results": results}):
        assert heard(as_transcript(value)) == worded(TURNS)


@pytest.mark.parametrize(
    "value", [{"audio_url": "a", "status": "queued", "text": None}, {"results": {"items": [1]}}]
)
def test_an_unfinished_or_damaged_reply_is_refused(value):
    with pytest.raises(InputError):
        as_transcript(value)


def test_interviews_keyed_by_id(save):
    turns = [{"role": role, "text": text} for role, text in TURNS]
    transcripts = read_many(save(json.dumps({"a": turns, "b": {"messages": turns}})))
    assert [(transcript.id, heard(transcript)) for transcript in transcripts] == [
        ("a", EXPECTED),
        ("b", EXPECTED),
    ]


def test_a_speech_jobs_id_is_not_the_interviews(save):
    job = reply("assemblyai.json")
    assert job["id"]
    for indent in (None, 2):
        assert read(save(json.dumps(job, indent=indent))).id is None


def test_a_link_to_itself_does_not_hide_its_folder(save, tmp_path):
    file, link = save("I feel low.", "a.txt"), tmp_path / "loop"
    link.symlink_to(link)
    assert list(files_in(tmp_path)) == [file, link]
