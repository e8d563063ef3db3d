"""Long interviews are read whole; past the limits they are refused."""

import io
import json

import pytest

from heedful.reading import as_transcript, entries, limits, read
from heedful_runtime.errors import InputError
from reading.samples import TURNS, docx, sample, words

TOO_MANY = "word " * (limits.MAX_WORDS + 1)


def test_a_very_long_interview_is_read_whole():
    assert len(as_transcript(sample("plain.txt") * 140).turns) == 140 * len(TURNS)


@pytest.mark.parametrize("layout", ["{}", "Participant: {}", 'speaker,text\nParticipant,"{}"'])
def test_one_endless_turn_is_read_whole(layout, save):
    (turn,) = read(save(layout.format("and then i went to the shops again " * 5000))).turns
    assert len(words(turn.text)) == 40_000


@pytest.mark.parametrize(
    "source",
    [
        lambda: TOO_MANY,
        lambda: f"speaker,text\nParticipant,{TOO_MANY}",
        lambda: [{"role": "user", "text": TOO_MANY}],
        lambda: {"segments": [{"text": TOO_MANY}]},
        lambda: [{"role": "user", "text": ""}] * (limits.MAX_TURNS + 1),
        lambda: "x" * (limits.MAX_CHARACTERS + 1),
        lambda: "x" + "\n" * (limits.MAX_LINES + 1),
        lambda: "[" + "{}," * limits.MAX_JSON_VALUES,
        lambda: "[" * 100_000,
        lambda: '{"a":' * 300 + "1" + "}" * 300,
    ],
)
def test_past_a_limit(source):
    with pytest.raises(InputError, match="limit of"):
        as_transcript(source())


def test_a_word_document_past_a_limit(save, monkeypatch):
    with pytest.raises(InputError, match="nested deeper"):
        read(save(docx("<w:p>" * 300 + "</w:p>" * 300)))
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="bytes unpacked"):
        read(save(docx("<w:p/>" * 10_000)))


def test_a_line_past_the_limit_costs_one_entry(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    rows = [{"id": id, "turns": [{"role": "user", "text": "ah " * n}]} for id, n in (("a", 5000), ("b", 5))]
    large, small = entries(io.BytesIO("\n".join(map(json.dumps, rows)).encode()))
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        large.load()
    assert (large.id, small.load().id) == ("a", "b")
