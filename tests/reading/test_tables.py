"""Tables as spreadsheets and scripts save them."""

import csv
import io
import json

import pytest

from heedful.reading import as_transcript, entries, read, read_many, read_rows
from heedful_runtime.errors import InputError
from reading.samples import EXPECTED, NAMES, ROLES, SENTENCES, TURNS, heard, sample, worded, written


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Speaker;Start;Text\n", '{name};{n},5;"{text}"\n'),
        ("sep=;\nspeaker;text\n", "{name};{text}\n"),
        ("Check-in, March\nExported 4 March,\n,\nSpeaker,Text\n", '{name},"{text}"\n,\n'),
        (" SPEAKER , TEXT \n", ' {name} , "{text}"\n'),
        ("speaker,text\n", "{name},{text}\n"),
        ("text,speaker\n", "{text},{name}\n"),
        ("speaker,text,confidence\n", "{name},{text},0.9\n"),
        (",,speaker,text,,\n", ',{n},{name}:,"{text}",,\n'),
        ("id,speaker,text\n", '{n},{name},"{text}"\n'),
        ("participant,text\n", '{name},"{text}"\n'),
        ("user_id,role,message\n", '{initials},{name},"{text}"\n'),
        ("Line,Speaker Name,Start Time (s),Dialogue\n", '{n},{name},{n},"{text}"\n'),
        ("speaker,text\n", '{name},"{text}"\nspeaker,text\n'),
        ("| Speaker | Text |\n|---|---|\n", "| {name} | {text} |\n"),
        ("time,text\n", '{time},"{name}: {text}"\n'),
        ("Sprecher;Aussage\n", "{name};{text}\n"),
        ("Speaker,What was said\n", '{name},"{text}"\n'),
        ("", '{name},"{text}"\n'),
        ("", "{n}.1\t{n}.9\t{name}\t{text}\n"),
    ],
)
def test_ways_of_saving_a_table(header, template, save):
    for names in (ROLES, NAMES):
        assert heard(read(save(header + written(template, names, SENTENCES)))) == EXPECTED, names


@pytest.mark.parametrize("footer", ["Total,34\n", "\nExported on 4 March 2025\n", "34 rows\n"])
def test_a_footer_is_not_speech(footer):
    assert heard(as_transcript("speaker,text\n" + written('{name},"{text}"\n') + footer)) == EXPECTED


@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("strays", [('"{}', "{}"), ('"{}', '{}"'), ('{}"', '"{}'), ('"Well" {}', '"{}')])
def test_a_stray_quote_swallows_nothing(delimiter, strays):
    turns = list(TURNS)
    for index, stray in zip((3, 8), strays, strict=True):
        turns[index] = (turns[index][0], stray.format(turns[index][1]))
    text = f"speaker{delimiter}text\n" + written("{name}" + delimiter + "{text}\n", NAMES, turns)
    assert heard(as_transcript(text)) == worded(turns)


@pytest.mark.parametrize(
    "answer", ["None", "NA", "null", "0", "Total exhaustion", 'One,\n\nWell, "two"\nthree', "text"]
)
def test_any_answer_is_text(answer):
    turns = [*TURNS[:5], ("participant", answer), *TURNS[6:]]
    assert heard(as_transcript(table([("speaker", "text"), *turns]))) == worded(turns)


def test_an_unquoted_line_break():
    text = "speaker,text\n" + written("{name},{text}\n").replace("on Monday", "on\nMonday").replace(
        "up a", "up\na"
    )
    assert heard(as_transcript(text)) == EXPECTED


def test_a_speaker_named_only_when_it_changes():
    above = [None] + [role for role, _ in SENTENCES]
    rows = [
        ("" if role == last else role, text) for (role, text), last in zip(SENTENCES, above, strict=False)
    ]
    assert heard(as_transcript(table([("speaker", "text"), *rows]))) == EXPECTED


@pytest.mark.parametrize("missing", [(5,), (6,), (5, 6), (6, 7), (5, 6, 7)])
def test_a_speaker_missing_from_some_rows(missing):
    rows = [("" if index in missing else role, text) for index, (role, text) in enumerate(TURNS)]
    assert heard(as_transcript(table([("speaker", "text"), *rows]))) == EXPECTED


@pytest.mark.parametrize("order", [lambda row: row[0], lambda row: -row[1], lambda row: row[2]])
def test_sorted_rows_go_back_in_time_order(order):
    rows = sorted(((role, n, text) for n, (role, text) in enumerate(SENTENCES)), key=order)
    assert heard(as_transcript(table([("speaker", "start", "text"), *rows]))) == EXPECTED


def test_questions_and_answers_side_by_side():
    rows = [(n, TURNS[n][1], TURNS[n + 1][1]) for n in range(0, len(TURNS), 2)]
    assert heard(as_transcript(table([("id", "Question", "Answer"), *rows]))) == EXPECTED


def test_daic_tags_and_placeholders():
    text = sample("daic_woz.csv").replace(
        "how have you been sleeping", "sleep_q (how have you been sleeping)"
    )
    assert (
        heard(as_transcript(text.replace("mostly fine", "xxx mostly <most> scrubbed_entry fine"))) == EXPECTED
    )
    assert "ptsd" in as_transcript(text.replace("mostly fine", "p_t_s_d")).turns[5].text


LONG_TABLES = {
    "interleaved": (["interview_id"], [((id,), turn) for turn in TURNS for id in ("01", "1")], ["01", "1"]),
    "one late row": (
        ["Participant ID"],
        [(("a",), turn) for turn in TURNS[:-1]] + [(("b",), turn) for turn in TURNS] + [(("a",), TURNS[-1])],
        ["a", "b"],
    ),
    "merged cells": (
        ["id"],
        [(("" if n else id,), t) for id in "ab" for n, t in enumerate(TURNS)],
        ["a", "b"],
    ),
    "people and sessions": (
        ["patient", "session"],
        [((person, "1"), turn) for person in "ab" for turn in TURNS],
        ["1/a", "1/b"],
    ),
    "a speaker's own id": (
        ["conversationId", "user_id"],
        [((id, "" if turn[0] == "interviewer" else f"u{id}"), turn) for id in "ab" for turn in TURNS],
        ["a", "b"],
    ),
    "an unusual name": (["study_id"], [((id,), turn) for id in "ab" for turn in TURNS], ["a", "b"]),
}


@pytest.mark.parametrize(("columns", "rows", "ids"), LONG_TABLES.values(), ids=LONG_TABLES)
def test_long_tables_give_whole_interviews(columns, rows, ids, save):
    header, rows = [*columns, "speaker", "text"], [(*key, *turn) for key, turn in rows]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    for content in (table([header, *rows]), json.dumps(records), "\n".join(map(json.dumps, records))):
        transcripts = list(read_many(save(content)))
        assert [transcript.id for transcript in transcripts] == ids
        assert all(heard(transcript) == EXPECTED for transcript in transcripts)


def test_a_row_for_each_interview(save):
    rows = [("id", "transcript"), ("a", sample("plain.txt")), ("b", "I keep to myself.")]
    first, second = read_many(save(table(rows)))
    assert heard(first) == EXPECTED
    assert (second.id, second.turns[0].text) == ("b", "I keep to myself.")


def test_one_unclear_interview_costs_one_entry(save):
    rows = [("a", name, "Hello.") for name in ("Ann", "Bo", "Cy")] + [("b", *turn) for turn in TURNS]
    bad, good = entries(save(table([("interview_id", "speaker", "text"), *rows])))
    with pytest.raises(InputError, match="participant="):
        bad.load()
    assert (good.id, good.place, heard(good.load())) == ("b", 2, EXPECTED)


@pytest.mark.parametrize(
    "text",
    [
        "id,q1,q2\n1,I sleep badly,I eat well\n2,I sleep well,I eat badly\n3,I never sleep,I never eat\n",
        "Participant_ID,PHQ8_Binary,PHQ8_Score\n303,0,0\n304,0,6\n305,1,17\n",
        "id,label\n303,0\n304,0\n305,1\n",
    ],
)
def test_other_tables_are_not_taken_for_one_persons_words(text, save):
    with pytest.raises(InputError, match="looks like a table"):
        read(save(text))


def test_rows_under_a_header(save):
    path = save('Labels\n\nParticipant ID;PHQ8_Score;Note\n007; 12 ;"a;\nb"\n;;\n8;3\n'.encode("utf-16"))
    assert read_rows(path) == [
        {"participant_id": "007", "phq8_score": "12", "note": "a;\nb"},
        {"participant_id": "8", "phq8_score": "3", "note": ""},
    ]
    with pytest.raises(InputError, match="no header"):
        read_rows(path, lambda names: "label" in names)


def test_a_table_without_text_is_refused():
    with pytest.raises(InputError, match="no column of what was said"):
        as_transcript("speaker,start\n" + written("{name},{time}\n"))


def csv_of(*rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize("header", [("prompt", "response"), ("message", "reply")])
def test_in_a_chatbots_log_the_person_prompts(header):
    texts = [text for _, text in TURNS[1:19]]
    transcript = as_transcript(csv_of(header, *zip(texts[::2], texts[1::2], strict=True)))
    assert heard(transcript) == EXPECTED[1:19]


def test_a_whole_transcript_in_each_cell(save):
    text = "Interviewer: How do you sleep?\nParticipant: Badly, I think.\nParticipant: I wake at 3:30, or so."
    transcripts = list(read_many(save(csv_of(("id", "transcript"), (1, text), (2, text)))))
    assert [(transcript.id, len(transcript.turns)) for transcript in transcripts] == [("1", 2), ("2", 2)]


@pytest.mark.parametrize(
    "rows",
    [
        [("Study No", "speaker", "text"), *((number, *turn) for number in (301, 302) for turn in TURNS)],
        [("text", "label"), *((text, n % 2) for n, (_, text) in enumerate(TURNS[1::2]))],
        [("Timestamp", TURNS[0][1], TURNS[2][1]), ("2025-03-04 10:02", TURNS[1][1], TURNS[3][1])],
        [("ID", "Tell us about your week"), *enumerate(text for _, text in TURNS[1::2])],
    ],
)
def test_several_people_without_known_ids_are_not_read_as_one(rows):
    with pytest.raises(InputError, match="interview_id"):
        as_transcript(csv_of(*rows))


def test_milliseconds_in_the_first_column():
    turns = as_transcript("start_ms,speaker,text\n1000,Interviewer,How are you?\n2500,Participant,Low.").turns
    assert [turn.start for turn in turns] == [1, 2.5]


def test_several_days_are_not_sorted_by_the_time_of_day():
    rows = [f"2024-01-{n + 1:02} {20 - n}:00,{role},{text}" for n, (role, text) in enumerate(TURNS)]
    assert heard(as_transcript("\n".join(["timestamp,speaker,text", *rows]))) == EXPECTED


def test_a_markdown_fence_is_not_speech(save):
    assert heard(read(save(f"```csv\n{sample('table.csv')}```\n"))) == EXPECTED
