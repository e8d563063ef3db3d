"""Any interview reads back whole from any layout, and any bytes give a transcript or a HeedfulError."""

import csv
import html
import io
import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful.reading import as_transcript, entries
from heedful_runtime.errors import HeedfulError
from heedful_runtime.transcript import Transcript
from reading.samples import FORMATS, NAMES, ROLES, docx, heard, worded, written

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)

WORDS = [
    "tired",
    "None",
    "café",
    "don't",
    "well,",
    '"fine"',
    "3:30",
    "note:",
    "so;",
    "50%",
    "&",
    "a|b",
    "Robin",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)
exchanges = st.tuples(phrases.map("Do you mean {}?".format), phrases.map("I said {} today.".format))
interviews = st.lists(exchanges, min_size=2, max_size=6).map(
    lambda pairs: [turn for pair in pairs for turn in zip(("interviewer", "participant"), pair, strict=True)]
)


def text_layout(template, escape=str):
    return lambda turns, names: written(template, names, [(role, escape(text)) for role, text in turns])


def named(turns, names):
    return [(names[role == "participant"], text) for role, text in turns]


def timed_words(turns, names):
    spoken = [(name, word) for name, text in named(turns, names) for word in text.split()]
    return [(name, word, at) for at, (name, word) in enumerate(spoken)]


def table(delimiter):
    def write(turns, names):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([("speaker", "text"), *named(turns, names)])
        return text.getvalue()

    return write


def reply(wrap, item):
    return lambda turns, names: json.dumps(wrap([item(*word) for word in timed_words(turns, names)]))


def word_document(turns, names):
    run = "<w:p><w:r><w:t>{name}   {short}</w:t><w:br/><w:t>{text}</w:t></w:r></w:p>"
    return docx(text_layout(run, html.escape)(turns, names))


def chat(turns, names):
    return "@UTF8\n@Begin\n" + written("*{name}:\t{text}\n", ("INV", "PAR"), turns) + "@End\n"


def textgrid(turns, names):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, len(turns), "<exists>", 2]
    for name in names:
        said = [(at, text) for at, (who, text) in enumerate(named(turns, names)) if who == name]
        lines += ['"IntervalTier"', f'"{name}"', 0, len(turns), len(said)]
        for at, text in said:
            lines += [at, at + 1, '"' + text.replace('"', '""') + '"']
    return "\n".join(map(str, lines))


LAYOUTS = {
    "plain": text_layout("{name}: {text}\n"),
    "wrapped": text_layout("{name}: {text}\n\n", lambda text: textwrap.fill(text, 20)),
    "timestamped": text_layout("[{time}] {name}: {text}\n"),
    "otter": text_layout("{name}  {short}\n{text}\n\n"),
    "zoom": text_layout("[{name}] {time}\n{text}\n\n"),
    "whisperx": text_layout("[{name}]: {text}\n"),
    "srt": text_layout("{n}\n{time},000 --> {until},000\n{name}: {text}\n\n"),
    "vtt": text_layout("{time}.000 --> {until}.000\n<v {name}>{text}</v>\n\n", html.escape),
    "docx": word_document,
    "chat": chat,
    "textgrid": textgrid,
    "csv": table(","),
    "tsv": table("\t"),
    "semicolons": table(";"),
    "messages": lambda turns, names: json.dumps([{"role": n, "content": t} for n, t in named(turns, names)]),
    "segments": reply(
        lambda items: {"segments": items}, lambda n, w, at: {"speaker": n, "text": w, "start": at}
    ),
    "assemblyai": reply(
        lambda items: {"audio_url": "", "words": items},
        lambda n, w, at: {"speaker": n, "text": w, "start": at},
    ),
    "amazon": reply(
        lambda items: {"results": {"items": items}},
        lambda n, w, at: {"speaker_label": n, "alternatives": [{"content": w}], "start_time": str(at)},
    ),
    "deepgram": reply(
        lambda items: {"results": {"channels": [{"alternatives": [{"words": items}]}]}},
        lambda n, w, at: {"speaker": n, "punctuated_word": w, "start": at},
    ),
    "google": reply(
        lambda items: {"results": [{"alternatives": [{"words": items}]}]},
        lambda n, w, at: {"speakerLabel": n, "word": w, "startTime": f"{at}s"},
    ),
    "azure": reply(
        lambda items: {"recognizedPhrases": items},
        lambda n, w, at: {"speaker": n, "nBest": [{"display": w}], "offsetInTicks": at},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@seeded
@given(
    turns=interviews,
    names=st.sampled_from([ROLES, NAMES, ("SPEAKER_01", "SPEAKER_00"), ("Zoë O'Neil", "Dr. J. Smith-Lee")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_an_interview_reads_back_whole(layout, turns, names, encoding):
    content = LAYOUTS[layout](turns, names)
    (entry,) = entries(io.BytesIO(content if isinstance(content, bytes) else content.encode(encoding)))
    assert heard(entry.load()) == worded(turns)


def outcome(load):
    try:
        return load()
    except HeedfulError as error:
        return error


def check_bytes(data):
    found = list(entries(io.BytesIO(data)))
    assert found
    assert all(isinstance(outcome(entry.load), Transcript | HeedfulError) for entry in found)


SCRAPS = [
    *'\n\t,;|:"[]{}<>\0\r 1',
    *("Robin", "Participant", "speaker", "text", "id", "0:03", "00:00:01.000 --> 00:00:02.000", "WEBVTT"),
    *("<v ", "@Begin", "*PAR:\t", '"ooTextFile"', '"turns"', '"role"', "How are you?", "\ufeff", "é", "²"),
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join)


@settings(seeded, max_examples=400)
@given(st.binary(max_size=200) | scraps.map(str.encode))
def test_any_bytes(data):
    check_bytes(data)


@settings(seeded, max_examples=300)
@given(st.text(max_size=100) | scraps)
def test_any_text(text):
    assert isinstance(outcome(lambda: as_transcript(text)), Transcript | HeedfulError)


@pytest.mark.parametrize("path", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
@settings(seeded, max_examples=10)
@given(at=st.floats(0, 1), cut=st.integers(0, 200), patch=st.binary(max_size=3) | scraps.map(str.encode))
def test_any_damage_to_a_sample(path, at, cut, patch):
    data = path.read_bytes()
    start = int(at * len(data))
    check_bytes(data[:start] + patch + data[start + cut :])


KEYS = st.sampled_from(
    [
        *("id", "turns", "messages", "role", "speaker", "text", "content", "start", "label", "meta", "type"),
        *(
            "results",
            "segments",
            "words",
            "channels",
            "alternatives",
            "items",
            "phrases",
            "data",
            "audio_url",
        ),
    ]
)
values = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["", "user", "tool", "I am tired."]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(seeded, max_examples=400)
@given(values)
def test_any_parsed_json(value):
    assert isinstance(outcome(lambda: as_transcript(value)), Transcript | HeedfulError)
    check_bytes(json.dumps(value).encode())
