"""Text and captions as people type and paste them."""

import re
import textwrap

import pytest

from heedful.reading import as_transcript
from heedful_runtime.errors import InputError
from reading.samples import (
    EXPECTED,
    NAMES,
    ROLES,
    SENTENCES,
    TURNS,
    heard,
    participant_words,
    sample,
    worded,
    words,
    written,
)

TEMPLATES = [
    "{name}: {text}\n",
    "{name}:{text}\n",
    "{name} : {text}\n",
    "{name}：{text}\n",
    "{name}:\t{text}\n",
    "{name}\t{text}\n",
    "{name} - {text}\n",
    "{name}—{text}\n",
    "{name}> {text}\n",
    "{name}: {text} ",
    '{name}: "{text}"\n',
    "  {name}: {text}\n",
    "[{name}] {text}\n",
    "<{name}> {text}\n",
    "**{name}:** {text}\n\n",
    "**{name}**: {text}\n\n",
    "**{name}** ({short})\n{text}\n\n",
    "### {name}\n\n{text}\n\n",
    "- {name}: {text}\n",
    ">> {name}: {text}\n",
    "{n}. {name}: {text}\n",
    "{n}\t{name}:\t{text}\n",
    "{name}:\n{text}\n\n",
    "{name} said:\n{text}\n\n",
    "{name}\n{text}\n",
    "{name}\n\n{text}\n\n",
    "{name}\n{short}\n{text}\n",
    "{time}\n{name}\n{text}\n\n",
    "{time}\n{name}: {text}\n",
    "{time} {name}\n{text}\n\n",
    "{short} {name}: {text}\n",
    "{n}.50 - {n}.90 {name}: {text}\n",
    "[March 4, 2025, 10:02 AM] {name}: {text}\n",
    "@{short} - {name}\n{text}\n\n",
    "{time} - {name}: {text}\n",
    "{time}\t{name}\t{text}\n",
    "({time}) {name}: {text}\n",
    "[{time}] {name}\n{text}\n",
    "[{time}.000 --> {until}.000] {name}: {text}\n",
    "[{n}.5s - {n}.9s] {name}: {text}\n",
    "{name} ({time}): {text}\n",
    "{name} [{time}]: {text}\n",
    "{name} [{time}] {text}\n",
    "{name}: [{time}] {text}\n",
    "{name}: {time} {text}\n",
    "{name}: {text} #{time}-4#\n",
    "{name} ({short}):\n{text}\n\n",
    "{name} {short}\n{text}\n",
    "{name} | {short}\n{text}\n",
    "{name}   {short}{text}\n",
    "{name}  10:02 AM\n{text}\n",
    "{name} — Today at 10:02 AM\n{text}\n",
    "{name}, 10:02 AM\n{text}\n",
    "[10:02 AM] {name}\n{text}\n",
    "[04/03/2025, {time}] {name}: {text}\n",
    "04/03/2025, 10:02 - {name}: {text}\n",
    "2025-03-04T{time}Z {name}: {text}\n",
    "{time} From {name} to Everyone:\n\t{text}\n",
    "{time}\t From  {name} : {text}\n",
    "{initials}\n{name}\n{short}\n{text}\n",
    "{initials}\n{name}   {short}\n{text}\n",
    "{initials}\n{name}\n{spoken}{short}\n{name} {spoken}\n{text}\n",
    "{time}.0 --> {until}.0\n{name}\n{text}\n",
    "{time}.000 --> {until}.000\n<v {name}>{text}\n",
    "{n}\n{time},000 --> {until},000\n{name}: {text}\n",
    "{n}\n{time},000 --> {until},000\n<i>- {name}:</i>\n{text}\n\n",
    "cue-{n}\n{time}.000 --> {until}.000 align:start\n<v.loud {name}><b>{text}</b></v>\n\nNOTE ok\n\n",
    "0:00:{n:02}.000,0:00:{n:02}.900\n{name}: {text}\n\n",
]


@pytest.mark.parametrize("template", TEMPLATES)
def test_ways_of_writing_a_label(template):
    for names in (NAMES, ROLES, ("Speaker 2", "Speaker 1"), ("Avery", "Robin")):
        if "initials" not in template or names is NAMES:
            assert heard(as_transcript(written(template, names))) == EXPECTED, names


@pytest.mark.parametrize(
    "names",
    [
        ("Dr. A. O'Neil-Smith, PhD", "Zoë Müller (she/her)"),
        ("Exampleton, Avery (NORTH HEALTH TRUST)", "Sampleby, Robin J."),
        ("avery@example.com", "Robin's iPhone"),
        ("Avery | Clinic", "+44 20 7946 0000"),
        ("María de la Cruz", "李明"),
        ("Dr. Exampleton", "Ellie"),
        ("Will May", "An So"),
        ("Avery", "Dr. Robin"),
        ("Interviewer (Avery)", "Participant #12"),
        ("avery_e", "robin99"),
        ("Study Nurse", "Meeting Room 2"),
        ("Question", "Answer"),
        ("Zoom user", "Robin Nurse"),
        ("Q", "A"),
        ("I", "P"),
        ("B", "A"),
        ("S1", "S2"),
        ("Therapist", "Me"),
        ("Avery", "Unknown Speaker"),
    ],
)
def test_names(names):
    for template in ("{name}: {text}\n", "{name}  {short}\n{text}\n\n", "[{name}] {time}\n{text}\n\n"):
        assert heard(as_transcript(written(template, names))) == EXPECTED, template


HEADERS = [
    "Interview transcript\n====================\n\n",
    "Title: Weekly check-in\nDate: 4 March 2025\nTime: 10:02\nLocation: Room 4\n\n",
    "Interviewer: Dr. Avery Exampleton\nParticipant: P07\nDate: 2025-03-04\n\n",
    "Study 12\nInterviewer: Avery Exampleton\nParticipant: Robin Sampleby\n---\n",
    "Participant ID: 007\nParticipant: female, aged 34\nInterviewer: AE\nDuration: 00:02:27\n\n",
    "CONFIDENTIAL\nIf you received this by mistake, delete it.\n\nPatient: R. Sampleby\n\n",
    "Check-in\nMar 04 10:02AM • 2:27\nSUMMARY KEYWORDS\ntomatoes, bus, tea\nSPEAKERS\nAvery, Robin\n\n",
    "Attendees\nAvery Exampleton, Robin Sampleby\nTranscript\n",
    "Participant ID: 007\nKey: I = interviewer, P = participant\n",
    "Participant\tP07\nInterviewer\tAvery Exampleton\nDate\t4 March\n",
    "Clinic: Northside\nReviewed by: Casey Lee\n\n",
]
FOOTERS = [
    "",
    "\n[End of recording]\n",
    "\nEND OF TRANSCRIPT\n",
    "\nTranscribed by: Acme Ltd\n",
    "\nSummary\nRobin described poor sleep.\n",
    "\nNotes: Good rapport.\nAudio was clear.\n",
]


@pytest.mark.parametrize("header", HEADERS)
def test_headers_and_footers_are_not_speech(header):
    for name in ("plain.txt", "plain_timestamped.txt", "zoom.txt", "whisperx.txt"):
        for footer in FOOTERS:
            assert heard(as_transcript(header + sample(name) + footer)) == EXPECTED, (name, footer)
    assert heard(as_transcript(header + written("{name}: {text}\n"))) == EXPECTED


@pytest.mark.parametrize(
    "lines",
    [
        "I told her one\nthing: I am worn out.",
        "I am worn out.\nNote: it is worse at night.",
        "I am worn out.\nMonday: no sleep.\nTuesday: no sleep.",
        "I am worn out.\nHere is the thing: I never rest.",
        "I am worn out.\nFrankly: I never rest.",
        "I am worn out.\nMain problem: I never rest.",
        "I am worn out.\nGroceries: bread and milk.",
        "I went to see the\ndoctor: she was kind.",
        "I had a message from\nCasey: Come over.",
        "I wake at\n3:30 and lie there.",
        "I wake early.\nAround 4:30\nmost days.",
        "I am worn out.\nMy sister said: go to bed.",
        "I am worn out.\nMum said:\nGo to bed.",
        "I am worn out.\n\nIt has been like that for weeks.",
        "None",
        "7:30",
        "Robin",
    ],
)
@pytest.mark.parametrize(
    "template",
    ["{name}: {text}\n", "{name}: {text}\n\n", "[{time}] {name}: {text}\n", "{name}  {short}\n{text}\n\n",
     "{n}\n{time},000 --> {until},000\n{name}: {text}\n\n"],
)  # fmt: skip
def test_speech_that_looks_like_a_label_stays_speech(lines, template):
    turns = [*TURNS[:5], ("participant", lines), *TURNS[6:]]
    for names in (ROLES, NAMES):
        assert heard(as_transcript(written(template, names, turns))) == worded(turns), names


@pytest.mark.parametrize("width", [30, 50, 72])
def test_hard_wrapped_text(width):
    for name in ("plain.txt", "plain_timestamped.txt", "otter.txt", "whisperx.txt"):
        lines = sample(name).splitlines()
        wrapped = "\n".join(line if "otter" in line else textwrap.fill(line, width) for line in lines)
        assert heard(as_transcript(wrapped)) == EXPECTED, name


def named_on_change(template):
    lines, last = [], None
    for line, (role, _) in zip(
        written(template + "\0", NAMES, SENTENCES).split("\0"), SENTENCES, strict=False
    ):
        lines.append(re.sub(r"<v [\w ]+>|(Avery|Robin) \w+: ", "", line) if role == last else line)
        last = role
    return "".join(lines)


@pytest.mark.parametrize(
    "template",
    [
        "{name}: {text}\n",
        "{name}: {text}\n\n",
        "[{time}] {name}: {text}\n",
        "{n}\n{time},000 --> {until},000\n{name}: {text}\n\n",
        "{time}.000 --> {until}.000\n<v {name}>{text}\n\n",
    ],
)
def test_a_speaker_named_only_when_it_changes(template):
    assert heard(as_transcript(named_on_change(template))) == EXPECTED


@pytest.mark.parametrize("length", [1, 2, 4])
def test_a_speaker_missing_for_a_stretch(length):
    lines = sample("whisperx.txt").splitlines()
    for first in range(len(lines) - length + 1):
        bare = [line.partition(": ")[2] for line in lines[first : first + length]]
        text = "\n".join(lines[:first] + bare + lines[first + length :])
        assert heard(as_transcript(text)) == EXPECTED, first


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("otter.txt", r"(Avery \w+|Speaker 1)  "),
        ("plain.txt", r"(Interviewer|Participant): "),
        ("plain_timestamped.txt", r"(Clinician|Patient): "),
        ("teams.vtt", r"<v [\w ]+>"),
        ("subtitles.srt", r"Speaker \d: "),
    ],
)
def test_any_one_label_can_be_missing(name, label):
    text = sample(name)
    for match in re.finditer(label, text):
        assert heard(as_transcript(text[: match.start()] + text[match.end() :])) == EXPECTED, match.start()


@pytest.mark.parametrize(
    "aside",
    [
        "## Appetite",
        "Section 2: Appetite",
        "(Recording paused)",
        "Page 2 of 3",
        "Study 12 - Page 2 of 3",
        '{"saved": true}',
    ],
)
def test_asides_between_turns_are_not_speech(aside):
    text = written("{name}: {text}\n\n").replace("sleep.\n", f"sleep.\n\n{aside}\n")
    assert heard(as_transcript(text)) == EXPECTED


def test_labels_missing_from_most_of_a_file_are_not_guessed():
    lines = sample("whisperx.txt").splitlines()
    with pytest.raises(InputError, match="missing for a stretch"):
        as_transcript("\n".join(lines[:6] + [line.partition(": ")[2] for line in lines[6:]]))


CUE = "{time}.000 --> {until}.000\n"


def test_captions_that_grow():
    growing = [
        (role, " ".join(text.split()[:count]))
        for role, text in SENTENCES
        for count in range(2, len(text.split()) + 2, 2)
    ]
    for template in (CUE + "<v {name}>{text}\n\n", "[{name}] {time}\n{text}\n\n"):
        assert heard(as_transcript(written(template, NAMES, growing))) == EXPECTED


def test_captions_that_roll_up():
    lines = written("{name}: {text}\n", NAMES, SENTENCES).splitlines()
    pairs = [("", f"{above}\n{line}".strip()) for above, line in zip(["", *lines], lines, strict=False)]
    assert heard(as_transcript("WEBVTT\n\n" + written(CUE + "{text}\n\n", NAMES, pairs))) == EXPECTED


def test_a_caption_shown_twice():
    cues = sample("zoom.vtt").split("\n\n")
    assert heard(as_transcript("\n\n".join(cues[:4] + cues[3:]))) == EXPECTED


def test_people_may_repeat_themselves():
    again = [("participant", text) for text in ("No.", "No.", "I don't know.", "I don't know why.", "3")]
    turns = [*SENTENCES, *again]
    transcript = as_transcript(written("{n}\n" + CUE + "<v {name}>{text}\n\n", NAMES, turns))
    assert participant_words(heard(transcript)) == participant_words(worded(turns))


def test_marks_are_not_words():
    said = "I <laugh> am [unclear 0:02] so (sighs) *coughs* tired (of it) &amp; sleep <3 hours [I mean it]"
    transcript = as_transcript(f"Interviewer: How are you?\nParticipant: {said}")
    assert transcript.turns[1].text == "I am so tired (of it) & sleep <3 hours [I mean it]"


@pytest.mark.parametrize("assistant", ["Assistant", "Claude"])
def test_tool_output_in_a_text_log_is_dropped(assistant):
    tool = 'System: Be brief.\nTool: {\n  "mood": "hopeless"\n}\nAssistant: And how'
    text = written("{name}: {text}\n", ("Assistant", "User")).replace("Assistant: And how", tool)
    assert heard(as_transcript(text.replace("Assistant:", f"{assistant}:"))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "I have been tired  for weeks.\nNothing helps. <sighs>\n",
        "Monday: I stayed in bed.\nTuesday: I went out, but I came home early.",
        "Mood: low\nSleep: 4 hours\n\nMood: better\nSleep: 6 hours",
        "I saw my GP today and I felt silly.\nDoctor: rest more.\nAs if I could.",
        "Why do I bother? What is the point? I keep asking. Do you know what I mean? I can't rest, you know?",
        'She asked, "How are you?" I lied. He said, "Do you sleep?" I lied. "Are you sure?" I nodded.',
        "tired, sad, flat\nbored, alone, numb\nslow, heavy, low",
        "Tired\nSad\nTired\nSad",
        "[sighs] I wrote it all down in notes.txt and then I lost it",
        "Well, text me, I said.\nShe never did, of course.",
        "Text, call, nobody answers.\nI feel alone, and tired.\nI sleep all day, mostly.",
        "System: broken.\nI have waited nine months and I feel hopeless.",
        "They all want to know. How are you? I say fine. Are you sleeping? I say yes.",
        "I lie awake. Why are you like this? I hate it. What is wrong with you? I have no answer.",
        "Dear Dr Lee,\nHow are you? I have been low. Do you think it will pass? I doubt it.",
        "Time, words, money\nI have run out of all three.",
    ],
)
def test_one_persons_text_is_kept_as_it_is(text):
    transcript = as_transcript(text)
    assert [(turn.role, turn.text) for turn in transcript.turns] == [("participant", text)]
    assert transcript.roles_from == "single_speaker"


@pytest.mark.parametrize(
    "text",
    [
        written("{text}\n"),
        written("{text} "),
        " ".join(words(written("{text} "))),
        written("SPEAKER_00: {text}\n"),
        written(CUE + "{text}\n\n"),
    ],
)
def test_two_people_without_labels_are_refused(text):
    with pytest.raises(InputError, match="single_speaker=True"):
        as_transcript(text)
    assert heard(as_transcript(text, single_speaker=True)) == [("participant", words(written("{text} ")))]


def test_a_lone_word_before_a_colon_that_could_be_either_is_reported():
    text = written("{name}: {text}\n", ROLES).replace("weekend.\n", "weekend.\nLidl: Bread and milk.\n")
    with pytest.raises(InputError, match="Line 3 starts with a word and a colon"):
        as_transcript(text)


def test_only_the_answers_are_labelled():
    turns = TURNS[:6]
    assert heard(as_transcript(written("{name}{text}\n", ("", "Participant: "), turns))) == worded(turns)


def test_text_copied_from_a_terminal_or_a_web_page():
    coloured = written("\x1b[32m{name}\x1b[0m:\xa0{text}\u200b\n")
    assert heard(as_transcript(coloured)) == EXPECTED
    assert heard(as_transcript(f"```json\n{sample('expected.json')}\n```\n")) == EXPECTED
    assert heard(as_transcript(sample("plain.txt").replace("'", "â€™"))) == EXPECTED
    with pytest.raises(InputError, match="Keep only the JSON"):
        as_transcript("Here it is\n" + sample("expected.json"))


@pytest.mark.parametrize("before", ["None", "I just sort of --", "I stay in bed most of the day"])
@pytest.mark.parametrize("companion", ["Wife", "Other", "Casey Lee", "Will"])
def test_a_companion_who_interrupts_is_not_the_participant(before, companion):
    turns = [*TURNS[:3], ("participant", f"{before}\n{companion}: He will never go out."), *TURNS[4:]]
    transcript = as_transcript(written("{name}: {text}\n", ROLES, turns))
    assert transcript.turns[3].text == before


@pytest.mark.parametrize("width", range(30, 80, 7))
def test_a_wrapped_line_may_start_with_a_relative(width):
    turns = [*TURNS[:3], ("participant", f"I {'o' * (width - 22)} told Mum: I cannot go on."), *TURNS[4:]]
    lines = written("{name}: {text}\n", ROLES, turns).splitlines()
    wrapped = "\n".join(textwrap.fill(line, width) for line in lines)
    assert "\nMum:" in wrapped
    assert heard(as_transcript(wrapped)) == worded(turns)


@pytest.mark.parametrize("slip", ["Particpant:", "Participant", "Participant;", "Participant (Robin):"])
def test_one_label_is_written_differently(slip):
    text = written("{name}: {text}\n", ROLES).replace("Participant:", slip, 1)
    assert heard(as_transcript(text)) == EXPECTED


def test_numbered_turns_and_lines():
    assert heard(as_transcript(written("{name}{n}. {text}\n", ("Q", "A")))) == EXPECTED
    assert heard(as_transcript(written("{name}{n}: {text}\n", ("T", "C")))) == EXPECTED
    lines = [part for line in sample("plain.txt").splitlines() for part in textwrap.wrap(line, 50)]
    assert heard(as_transcript("\n".join(f"{n}\t{line}" for n, line in enumerate(lines, 1)))) == EXPECTED


def test_running_heads_are_not_speech():
    lines = written("{name}: {text}\n", ROLES).splitlines(keepends=True)
    pages = [f"Mood study\n{''.join(lines[at : at + 4])}\n{at // 4 + 1}\n" for at in range(0, len(lines), 4)]
    assert heard(as_transcript("\f".join(pages))) == EXPECTED


def test_a_spoken_aside_is_not_a_mark():
    said = "I am a mess (crying every night) but (sober now) I sleep <five hours and work >ten"
    assert as_transcript(f"Interviewer: Well?\nParticipant: {said} (sobbing quietly)").turns[1].text == said


def test_a_third_speaker_is_not_the_participant_for_being_a_user():
    with pytest.raises(InputError, match="unclear which speaker"):
        as_transcript(written("{name}: {text}\n") + "Zoom user: He never goes out.\n")


def test_words_that_only_stand_alone_are_not_listed_as_speakers():
    with pytest.raises(InputError, match="single_speaker") as error:
        as_transcript(
            "Tired\nI am so tired of it all\nAlone\nI sit in my room\nTired\nI cannot sleep\nAlone\nI cry"
        )
    assert "Tired" not in str(error.value)
    assert "Alone" not in str(error.value)


@pytest.mark.parametrize("label", ["Observation", "System", "Tool", "Function"])
@pytest.mark.parametrize("names", [ROLES, NAMES, ("Research assistant", "Service user")])
def test_a_programs_label_inside_an_interview_is_refused_by_line(label, names):
    lines = written("{name}: {text}\n", names).splitlines()
    lines.insert(2, f"{label}: I feel hopeless.\nNothing helps.")
    with pytest.raises(InputError, match="Line 3 starts with") as refusal:
        as_transcript("\n".join(lines))
    assert "hopeless" not in str(refusal.value)
    lines[2] = f"{names[1]}: {lines[2]}"
    assert {"hopeless", "helps"} <= set(participant_words(heard(as_transcript("\n".join(lines)))))


@pytest.mark.parametrize("line", ["Observation: sleep is awful.", "System: I shut down\nand want to die."])
def test_a_programs_label_under_a_chat_users_turn_may_be_speech(line):
    lines = written("{name}: {text}\n", ("Assistant", "User")).splitlines()
    with pytest.raises(InputError, match="Line 3 starts with"):
        as_transcript("\n".join([*lines[:2], line, *lines[2:]]))
    assert heard(as_transcript("\n".join([*lines[:3], line, *lines[3:]]))) == EXPECTED


def test_a_programs_line_above_an_interview_is_dropped_unless_it_is_speech():
    text = written("{name}: {text}\n", ROLES)
    assert heard(as_transcript(f"System: Audio is connected.\n{text}")) == EXPECTED
    with pytest.raises(InputError, match="Line 1 starts with"):
        as_transcript(f"Observation: I feel hopeless.\n{text}")


@pytest.mark.parametrize(
    "text", ["Observation: I sleep badly.\nObservation: I eat little.", "Function: poor.\nTired all day."]
)
def test_a_programs_label_is_a_heading_where_nobody_else_has_one(text):
    assert [turn.text for turn in as_transcript(text).turns] == [text]


@pytest.mark.parametrize("wrapping", ["{}", "```\n{}\n```\n"])
def test_only_json_loses_the_comments_above_it(wrapping, save):
    text = "// I feel hopeless.\n// I cannot sleep.\nNothing helps."
    for given in (str, save):
        assert heard(as_transcript(given(wrapping.format(text)))) == [("participant", words(text))]
        for name in ("expected.json", "plain.txt", "table.csv"):
            assert heard(as_transcript(given(wrapping.format(f"// exported\n{sample(name)}")))) == EXPECTED
