"""The reference interview, and ways to compare a reading with it."""

import io
import json
import re
import zipfile
from pathlib import Path

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
TURNS = [
    (turn["role"], turn["text"]) for turn in json.loads((FORMATS / "expected.json").read_bytes())["turns"]
]
SENTENCES = [(role, part) for role, text in TURNS for part in re.split(r"(?<=[.?]) ", text)]
NAMES = ("Avery Exampleton", "Robin Sampleby")
ROLES = ("Interviewer", "Participant")


def words(text):
    return re.findall(r"\w+(?:'\w+)*", text.lower().replace("’", "'"))


def worded(turns):
    return [(role, words(text)) for role, text in turns]


def heard(transcript):
    return worded((turn.role, turn.text) for turn in transcript.turns)


def participant_words(turns):
    return [word for role, said in turns if role == "participant" for word in said]


EXPECTED = worded(TURNS)


def sample(name):
    return (FORMATS / name).read_text(encoding="utf-8")


def clock(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def written(template, names=NAMES, turns=TURNS):
    """Each turn through a template with {name}, {initials}, {text}, {n}, {time}, {until} and {short}."""
    parts = []
    for n, (role, text) in enumerate(turns, 1):
        name = names[role == "participant"]
        at = 7 * n
        parts.append(
            template.format(
                name=name,
                initials="".join(word[0] for word in name.split()),
                text=text,
                n=n,
                time=clock(at),
                until=clock(at + 6),
                short=f"{at // 60}:{at % 60:02}",
                spoken=f"{at // 60} minutes {at % 60} seconds",
            )
        )
    return "".join(parts)


def docx(body):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>')
    return data.getvalue()
