"""Every sample file, as it is and as it gets saved again."""

import io
import json
import pickle
import sys
import zipfile

import pytest

from heedful.reading import as_transcript, entries, read, read_many
from heedful_runtime.errors import InputError, MissingExtraError
from reading.samples import EXPECTED, FORMATS, docx, heard, participant_words, sample

SPECIAL = ("README.md", "edaic.csv", "whisper.json", "long_table.csv")
FILES = sorted(path.name for path in FORMATS.iterdir() if path.name not in SPECIAL)
TEXTS = [name for name in FILES if name != "teams.docx"]
RESAVED = {
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-8 with a mark": lambda text: text.replace("'", "’").encode("utf-8-sig"),
    "windows-1252": lambda text: (
        text.replace("'", "’").replace("\x15", "•").encode("cp1252").replace(b"\x95", b"\x15")
    ),
    "carriage returns": lambda text: text.replace("\n", "\r"),
    "blank lines around": lambda text: f"\n\n{text}\n\n\n",
    "no last line end": lambda text: text.rstrip(),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_layout_is_known_by_its_content(name, save):
    assert heard(read(save((FORMATS / name).read_bytes()))) == EXPECTED


@pytest.mark.parametrize("name", TEXTS)
def test_each_layout_survives_being_saved_again(name, save):
    for change, resave in RESAVED.items():
        assert heard(read(save(resave(sample(name))))) == EXPECTED, change


@pytest.mark.parametrize("name", [name for name in TEXTS if name.endswith((".txt", ".csv"))])
def test_mac_roman_as_word_and_excel_save_it(name, save):
    assert heard(read(save(sample(name).replace("'", "’").encode("mac-roman")))) == EXPECTED


@pytest.mark.parametrize("name", [name for name in TEXTS if not name.endswith(("json", "TextGrid", "cha"))])
def test_letter_case_does_not_matter(name):
    assert heard(as_transcript(sample(name).lower())) == EXPECTED
    assert heard(as_transcript(sample(name).upper())) == EXPECTED


@pytest.mark.parametrize("name", TEXTS)
def test_pasted_text_and_parsed_replies_read_like_the_file(name):
    assert as_transcript(sample(name)) == read(FORMATS / name)
    if name.endswith(".json"):
        assert as_transcript(json.loads(sample(name))) == read(FORMATS / name)


class Pipe(io.RawIOBase):
    def __init__(self, data):
        self.readinto = io.BytesIO(data).readinto

    def readable(self):
        return True


@pytest.mark.parametrize("name", FILES)
def test_entries_come_from_a_pipe_and_load_elsewhere(name):
    stream = io.BufferedReader(Pipe((FORMATS / name).read_bytes()))
    (entry,) = entries(stream)
    assert not stream.closed
    assert "steady" not in repr(entry)
    assert heard(pickle.loads(pickle.dumps(entry)).load()) == EXPECTED


def test_a_table_without_speakers_is_the_participant_alone():
    transcript = read(FORMATS / "edaic.csv")
    assert heard(transcript) == [("participant", participant_words(EXPECTED))]
    assert transcript.roles_from == "single_speaker"


def test_two_voices_without_speakers_are_refused():
    with pytest.raises(InputError, match="single_speaker=True"):
        read(FORMATS / "whisper.json")
    assert len(read(FORMATS / "whisper.json", single_speaker=True).turns) == 1


def test_a_long_table_keeps_its_ids():
    transcripts = list(read_many(FORMATS / "long_table.csv"))
    assert [transcript.id for transcript in transcripts] == ["007", "012", "103"]
    assert all(heard(transcript) == EXPECTED for transcript in transcripts)
    with pytest.raises(InputError, match="read_many"):
        read(FORMATS / "long_table.csv")


@pytest.mark.parametrize("name", ["assemblyai.json", "azure_batch.json", "aws_channels.json", "teams.vtt"])
def test_times_are_in_seconds(name):
    last = read(FORMATS / name).turns[-1]
    assert (last.start, last.end) == pytest.approx((136.18, 146.26))


def test_tracked_changes_are_accepted(save):
    body = (
        "<w:p><w:r><w:t>Interviewer: How are you?</w:t></w:r></w:p>"
        "<w:p><w:r><w:t>Participant: I am </w:t></w:r><w:del><w:r><w:delText>fine</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>well</w:t></w:r></w:moveFrom>"
        "<w:ins><w:r><w:t>wo</w:t></w:r><w:r><w:t>rn out.</w:t></w:r></w:ins></w:p>"
    )
    assert read(save(docx(body))).turns[1].text == "I am worn out."


@pytest.mark.parametrize("skip_header", [0, 1])
def test_a_table_in_a_word_document(save, skip_header):
    rows = [line.split("\t") for line in sample("table.tsv").splitlines()[skip_header:]]
    cells = ["".join(f"<w:tc><w:p><w:r><w:t>{cell}</w:t></w:r></w:p></w:tc>" for cell in row) for row in rows]
    body = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    assert heard(read(save(docx(body)))) == EXPECTED


@pytest.mark.parametrize("name", ["teams.docx", "praat.TextGrid", "deepgram.json"])
def test_a_file_cut_short_is_refused(name, save):
    data = (FORMATS / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read(save(data[: len(data) * 2 // 3]))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pylangacq", None)
    with pytest.raises(MissingExtraError, match="linguistics"):
        read(FORMATS / "talkbank.cha")


def test_a_word_documents_tasks_are_not_its_body(tmp_path):
    with zipfile.ZipFile(FORMATS / "teams.docx") as old, zipfile.ZipFile(tmp_path / "a.docx", "w") as new:
        new.writestr("word/documenttasks/documenttasks1.xml", "<Tasks/>")
        new.writestr("word/document.xml", old.read("word/document.xml"))
    assert heard(read(tmp_path / "a.docx")) == EXPECTED
