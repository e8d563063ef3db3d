"""Telling the participant from everyone else."""

import pytest

from heedful.reading import as_transcript, read, role_named
from heedful_runtime.errors import InputError
from reading.samples import EXPECTED, FORMATS, NAMES, ROLES, TURNS, heard, participant_words, sample, written

LINE = "{name}: {text}\n"


def test_the_transcript_says_how_roles_were_found():
    assert read(FORMATS / "plain.txt").roles_from == "labels"
    inferred = read(FORMATS / "zoom.vtt")
    assert (inferred.roles_from, inferred.participant) == ("inferred", "Robin Sampleby")
    chosen = read(FORMATS / "zoom.vtt", "avery")
    assert (chosen.roles_from, chosen.turns[0].role) == ("option", "participant")


@pytest.mark.parametrize(
    ("name", "participant"),
    [
        ("deepgram.json", 1),
        ("deepgram.json", "Speaker 1"),
        ("deepgram_multichannel.json", "1"),
        ("whisperx.srt", "speaker_00"),
    ],
)
def test_ways_of_naming_the_participant(name, participant):
    transcript = read(FORMATS / name, participant)
    assert (transcript.roles_from, heard(transcript)) == ("option", EXPECTED)


def test_a_name_that_is_nobodys_lists_the_speakers():
    with pytest.raises(InputError, match="'Avery Exampleton', 'Robin Sampleby'"):
        read(FORMATS / "zoom.vtt", "Casey")
    assert heard(read(FORMATS / "plain.txt", "Casey")) == EXPECTED


def test_who_speaks_first_or_most_does_not_decide():
    turns = [
        ("participant", "Hello, can you hear me?"),
        ("interviewer", "Yes. " + "This is routine. " * 150),
        *TURNS,
    ]
    assert as_transcript(written(LINE, NAMES, turns)).participant == "Robin Sampleby"


def test_two_people_who_both_ask_are_unclear():
    text = "Ann: How are you?\nBo: I'm fine. And you?\nAnn: I'm well. Do you cook?\nBo: I do. Do you?"
    with pytest.raises(InputError, match=r"'Ann', 'Bo'.*participant="):
        as_transcript(text)


def with_third(label, template, names):
    remark = written(template, (label, label), [("", "He has not been himself at all.")])
    return written(template, names, TURNS[:6]) + remark + written(template, names, TURNS[6:])


@pytest.mark.parametrize("template", [LINE, LINE + "\n", "{name}  {short}\n{text}\n\n", "[{time}] " + LINE])
@pytest.mark.parametrize(
    "label",
    [
        "Mother",
        "Participant's wife",
        "Patient (carer)",
        "Patient Advocate",
        "Casey",
        "Emily",
        "Casey Sampleby",
        "Speaker 3",
    ],
)
def test_a_companion_is_never_the_participant(label, template):
    expected = participant_words(EXPECTED)
    assert participant_words(heard(as_transcript(with_third(label, template, ROLES)))) == expected
    text = with_third(label, template, NAMES)
    with pytest.raises(InputError, match=r"'Robin Sampleby'.*participant="):
        as_transcript(text)
    assert participant_words(heard(as_transcript(text, participant="Robin"))) == expected


@pytest.mark.parametrize("names", [("Doctor", "Patient's mother"), ("Interviewer", "Interviewer")])
def test_a_file_without_the_participant_is_refused(names):
    with pytest.raises(InputError, match="No speaker is labelled as the participant"):
        as_transcript(written(LINE, names))


def test_two_participants_are_unclear():
    with pytest.raises(InputError, match="'Participant 1', 'Participant 2'"):
        as_transcript(with_third("Participant 2", LINE, ("Interviewer", "Participant 1")))


@pytest.mark.parametrize("label", ["PARTICIPANT", "Particpant", "Patient", "Participant (cont'd)"])
def test_one_speaker_spelled_two_ways(label):
    assert (
        heard(as_transcript(sample("plain.txt").replace("Participant: Mostly", f"{label}: Mostly")))
        == EXPECTED
    )


@pytest.mark.parametrize(
    ("full", "short"), [(NAMES, ("AE", "RS")), (NAMES, ("Avery", "Robin")), (ROLES, "IP")]
)
def test_names_in_full_and_then_for_short(full, short):
    assert heard(as_transcript(written(LINE, full, TURNS[:2]) + written(LINE, short, TURNS[2:]))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        written(LINE).replace("Avery Exampleton: And", "Zanzibar: And"),
        "text,speaker\n" + written('{name},"{text} zanzibar"\n'),
        "text,speaker\nA,zanzibar\nB,Zanzibar.\nA,I am in Zanzibar.\n",
    ],
)
def test_errors_show_no_label_that_could_be_speech(text):
    with pytest.raises(InputError) as error:
        as_transcript(text)
    assert "zanzibar" not in str(error.value).lower()


def test_role_named():
    assert [role_named(label) for label in ("user", " Clinician")] == ["participant", "interviewer"]
    for label in ("system", "Robin", "I told the doctor", "", None):
        with pytest.raises(InputError, match="Unknown role"):
            role_named(label)


@pytest.mark.parametrize(
    "text",
    ["Interviewer: Are you there?", "Interviewer: Well?\nParticipant: [sighs]", "Participant: [music]"],
)
def test_a_participant_who_says_nothing_has_no_words(text):
    assert participant_words(heard(as_transcript(text))) == []
