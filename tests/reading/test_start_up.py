"""A new process loads only the code that its input needs."""

import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest

import heedful
from heedful_runtime.patterns import pattern
from reading.samples import FORMATS

READERS = {"text", "captions", "linguistics", "docx", "table", "speech", "messages"}


def loaded_by(code):
    script = f"import atexit, sys\natexit.register(lambda: print('\\n', *sys.modules))\n{code}"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    return set(printed.splitlines()[-1].decode().split())


def under(package, modules):
    return {name.removeprefix(f"{package}.") for name in modules if name.startswith(f"{package}.")}


def test_turns_need_no_reader_roles_or_cleaning():
    modules = loaded_by(
        "from heedful.reading import as_transcript, role_named\n"
        "as_transcript(as_transcript([{'role': role_named('user'), 'text': 'Fine.'}]))"
    )
    assert under("heedful.reading", modules) == {
        "corpus",
        "entry",
        "files",
        "limits",
        "remembering",
        "sources",
        "utterance",
    }


def test_text_needs_only_the_text_reader():
    modules = loaded_by(
        "from heedful.reading import as_transcript\n"
        f"as_transcript(open({str(FORMATS / 'plain.txt')!r}, encoding='utf-8').read())"
    )
    assert under("heedful.reading.formats", modules) & READERS == {"text"}
    assert not under("heedful.reading", modules) & {"values", "json_lines", "streams", "formats.columns"}
    assert not modules & {"sqlite3", "chardet"}


@pytest.mark.parametrize(
    ("name", "readers"),
    [
        ("teams.vtt", {"captions", "text"}),  # a caption's lines are labelled as text's are
        ("table.csv", {"table"}),
        ("chat_messages.json", {"messages", "speech"}),
        ("expected.json", {"messages"}),
    ],
)
def test_a_file_needs_only_its_own_reader(name, readers):
    modules = loaded_by(f"from heedful.reading import read\nread({str(FORMATS / name)!r})")
    assert under("heedful.reading.formats", modules) & READERS <= readers
    assert "sqlite3" not in modules


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("score", {"jinja2", "heedful.batch.chunks", "heedful.batch.resume"}),
        ("report", {"heedful.batch"}),
    ],
)
def test_a_command_loads_no_other(command, unused):
    modules = loaded_by(f"from heedful_cli import app\napp([{command!r}, {str(FORMATS / 'plain.txt')!r}])")
    assert under("heedful_cli", modules) == {command, "leaving", "options"}
    assert not modules & {"tqdm", "multiprocessing", "rich", "heedful_export", *unused}


def test_every_pattern_compiles():
    names = [found.name for found in pkgutil.walk_packages(heedful.__path__, "heedful.")]
    modules = [import_module(name) for name in names if name.startswith(("heedful.reading", "heedful.fhir"))]
    pending = [
        value for module in modules for value in vars(module).values() if type(value) is type(pattern(""))
    ]
    assert len(pending) > 50
    assert all(each.groups >= 0 for each in pending)
