"""Workers, signals, pipes and terminals, with real processes."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from heedful import HeedfulError, Scorer
from heedful.batch.chunks import Chunk, pack, score_chunk
from heedful.batch.formats import JsonLines
from heedful.batch.rows import Item
from heedful.batch.task import Task
from heedful.batch.workers import Pool, score_on

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /dev/full")
OUT = Path("out.jsonl")


def has_rows():
    return OUT.exists() and OUT.stat().st_size > 0


def test_jobs_give_the_same_rows_in_the_same_order(score, spawn, corpus):
    arguments = ["-", "missing", corpus(40, "other.jsonl"), "--format", "csv"]
    with Path(corpus(250)).open("rb") as source:
        printed, _ = spawn("score", *arguments, "--jobs", "2", stdin=source).communicate()
    assert printed == score(*arguments, input=Path("corpus.jsonl").read_bytes()).stdout_bytes
    assert printed.count(b"\n") == 292


def test_work_in_flight_is_bounded():
    taken, pool = count(), Pool(2)
    endless = (Item(str(number), "unreadable") for number in taken)
    found = [row.id for row in islice(score_on(pool, Task(Scorer(), JsonLines(), False), endless), 1000)]
    pool.close()
    assert found == [str(number) for number in range(1000)]
    assert next(taken) < 1300


def test_an_input_that_kills_its_worker_costs_one_row(rows, corpus, scoring):
    expected = rows(corpus(100))
    scoring(lambda result, transcript: os._exit(1) if transcript.id == "p40" else result)
    found = rows("corpus.jsonl", "--jobs", "2")
    assert "died" in found.pop(40)["error"]
    assert found == expected[:40] + expected[41:]


@pytest.mark.parametrize("other", [{"model_hash": "0" * 64}, {"release": "0.0"}])
def test_a_worker_refuses_another_model_or_release(other):
    packed = pack(Task(Scorer(), JsonLines(), False))
    assert score_chunk(packed, Chunk()) == []
    with pytest.raises(HeedfulError, match="same"):
        score_chunk(replace(packed, **other), Chunk())


def test_a_killed_run_leaves_no_workers_and_resumes(score, spawn, corpus, until):
    arguments = [corpus(600), "-o", OUT.name, "--jobs", "2"]
    run = spawn("score", *arguments)
    until(has_rows)
    workers = psutil.Process(run.pid).children()
    run.send_signal(signal.SIGSTOP)
    assert "Another run" in score(*arguments, "--resume").stderr
    run.kill()
    run.communicate(timeout=30)  # returns only when the workers have let go of the pipes
    assert len(workers) == 2
    assert OUT.read_text().count("\n") < 600
    assert score(*arguments, "--resume").exit_code == 0
    assert [json.loads(line)["id"] for line in OUT.read_text().splitlines()] == [f"p{n}" for n in range(600)]


def test_a_full_disk_is_explained_and_resumed(score, spawn, corpus):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    run = spawn("score", corpus(20), "-o", OUT.name, preexec_fn=limit_files)
    [message] = run.communicate()[1].splitlines()
    assert b"--resume" in message
    assert (run.returncode, OUT.stat().st_size) == (1, 3000)
    score("corpus.jsonl", "-o", OUT.name, "--resume")
    assert OUT.read_text() == score("corpus.jsonl", "--format", "jsonl").stdout


def test_a_full_standard_output_is_one_message(spawn, corpus):
    with Path("/dev/full").open("wb") as full:
        run = spawn("score", corpus(2), stdout=full)
    [message] = run.communicate()[1].splitlines()
    assert b"No space left" in message
    assert run.returncode == 1


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(spawn, corpus, jobs):
    run = spawn("score", corpus(2000), "--format", "jsonl", "--jobs", jobs)
    run.stdout.readline()
    run.stdout.close()
    assert (run.stderr.read(), run.wait()) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_quietly(spawn, corpus, until, jobs):
    def as_in_a_terminal():
        os.setpgrp()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    run = spawn("score", corpus(3000), "-o", OUT.name, "--jobs", jobs, preexec_fn=as_in_a_terminal)
    until(has_rows)
    os.killpg(run.pid, signal.SIGINT)
    assert (run.communicate()[1].strip(), run.returncode) == (b"", 130)


def test_output_redirected_into_the_folder_is_not_scored(spawn, corpus):
    corpus(3, "in/a.jsonl")
    with Path("in/z.jsonl").open("wb") as out:
        assert spawn("score", "in", "--format", "jsonl", stdout=out).wait(60) == 0
    assert Path("in/z.jsonl").read_text().count("\n") == 3


def test_a_terminal_gets_a_table_a_bar_and_a_summary(spawn, corpus):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    spawn("score", corpus(3), stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):
        while more := file.read(4096):
            shown += more
    assert b"2 done" in shown
    assert b"\x1b[1mflag" in shown
    left = b"\n".join(line.rsplit(b"\r")[-1] for line in shown.split(b"\r\n"))
    assert b" done" not in left
    assert left.index(b"p2") < left.index(b"not a diagnosis") < left.index(b"3 of 3 read")


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_a_closed_stream(text_file):
    def run(redirect):
        command = f'"$0" -m heedful_cli score "$1" --format jsonl {redirect}'
        return subprocess.run(
            ["sh", "-c", command, sys.executable, text_file("a.txt")], capture_output=True, text=True
        )

    refused, quiet = run(">&-"), run("2>&-")
    assert (refused.returncode, refused.stderr) == (2, "Error: Standard output is closed. Add -o FILE.\n")
    assert (quiet.returncode, quiet.stdout) == (0, run("").stdout)
