import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import heedful
from heedful_cli import app


def run(*arguments, input=None):
    return CliRunner().invoke(app, ["report", "--model", "jlpc", *map(str, arguments)], input=input)


def test_it_writes_the_same_page_as_the_function(example, tmp_path):
    output = tmp_path / "report.html"
    ran = run(example, "-o", output, "--prevalence", 0.1)
    assert (ran.exit_code, ran.stdout) == (0, "")
    assert output.read_text("utf-8") == heedful.report(example, heedful.Scorer("jlpc", prevalence=0.1))
    assert list(tmp_path.iterdir()) == [output]
    assert sys.platform == "win32" or output.stat().st_mode & 0o077 == 0


def test_standard_input_to_standard_output(example):
    text = example.read_text("utf-8").replace("Interviewer:", "Ada:").replace("Participant:", "Bo:")
    ran = run("-", "--participant", "Ada", "--title", "Visit 2", input=text)
    assert ran.stdout == heedful.report(text, heedful.Scorer("jlpc"), participant="Ada", title="Visit 2")


def test_two_people_without_labels_need_single_speaker(turns):
    text = "\n".join(turn["text"] for turn in turns)
    assert isinstance(run("-", input=text).exception, heedful.HeedfulError)
    assert "participant's own words" in run("-", "--single-speaker", input=text).stdout


def test_it_overwrites_only_when_asked(example, tmp_path):
    output = tmp_path / "report.html"
    output.write_text("mine")
    refused = run(example, "-o", output)
    assert (refused.exit_code, output.read_text()) == (2, "mine")
    assert "--overwrite" in refused.stderr
    assert run(tmp_path / "missing.txt", "-o", output, "--overwrite").exit_code == 1
    assert output.read_text() == "mine"
    assert run(example, "-o", output, "--overwrite").exit_code == 0
    assert output.read_bytes().startswith(b"<!doctype html>")


def test_it_never_replaces_the_transcript_or_a_folder(example, tmp_path):
    copy = tmp_path / "interview.txt"
    copy.write_bytes(example.read_bytes())
    assert run(copy, "-o", copy, "--overwrite").exit_code == 2
    assert run(copy, "-o", tmp_path, "--overwrite").exit_code == 2
    assert copy.read_bytes() == example.read_bytes()


def test_a_failed_write_keeps_the_old_page(example, tmp_path, monkeypatch):
    def full(path, content):
        raise OSError(28, "No space left on device")

    output = tmp_path / "report.html"
    output.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", full)
    error = run(example, "-o", output, "--overwrite").exception
    assert isinstance(error, heedful.HeedfulError) and "No space left" in str(error)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("ids", "options", "message"),
    [
        ("abc", [], "Choose one with --id"),
        ("abc", ["--id", "d"], "No interview"),
        ("a", ["--id", "d"], "No interview"),
        ("aba", ["--id", "a"], "its own id"),
    ],
)
def test_it_never_guesses_which_interview(turns, ids, options, message):
    corpus = "\n".join(json.dumps({"id": id, "turns": turns}) for id in ids)
    error = run("-", *options, input=corpus).exception
    assert isinstance(error, heedful.HeedfulError) and message in str(error)


def test_an_interview_is_chosen_by_its_id(turns):
    corpus = "\n".join(json.dumps({"id": f"p{size}", "turns": turns[:size]}) for size in (2, 4, 6))
    assert "p6</bdi></b> · 6 turns" in run("-", "--id", "p6", input=corpus).stdout


def test_a_percentage_for_a_share_is_wrong_usage(example):
    assert run(example, "--prevalence", 10).exit_code == 2


def test_a_folder_is_refused_with_a_remedy(example):
    assert "Name a file in it" in str(run(example.parent).exception)


def test_an_unknown_model_is_wrong_usage(example):
    ran = run(example, "--model", "none")
    assert ran.exit_code == 2 and "Unknown model" in ran.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirect", "message"), [(">/dev/full", "No space left"), ("<&-", "is closed")])
def test_a_failed_stream_gets_a_message(redirect, message):
    command = ["sh", "-c", f'"$0" -m heedful_cli report - {redirect}', sys.executable]
    ran = subprocess.run(command, input="I feel fine.", capture_output=True, text=True)
    assert ran.returncode == 1 and message in ran.stderr and ran.stderr.count("\n") == 1
