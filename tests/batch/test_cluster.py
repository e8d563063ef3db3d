"""A real Dask scheduler and two workers, on this machine's loopback address."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest

from heedful import HeedfulError
from heedful.batch import cluster

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(score, spawn, corpus, until, monkeypatch):
    about, out = Path("scheduler.json"), Path("out.jsonl")
    with Path("dask.log").open("wb") as log:
        logged = {"module": "dask", "stdout": log, "stderr": subprocess.STDOUT}
        spawn("scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", about.name, **logged)
        until(lambda: about.exists() and about.read_text().endswith("}"))
        address = json.loads(about.read_text())["address"]
        with monkeypatch.context() as patch, pytest.raises(HeedfulError, match="no worker"):
            patch.setattr(cluster, "NO_WORKER_SECONDS", 0.1)
            patch.setattr(cluster, "_POLL_SECONDS", 0.1)
            score(corpus(1), "--scheduler", address)
        worker = ["worker", address, *LOOPBACK, "--no-nanny", "--nthreads", "1", "--local-directory", "."]
        workers = [spawn(*worker, **logged) for _ in range(2)]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=90)
        run = spawn("score", corpus(800), "missing", "-o", out.name, "--scheduler", address)
        until(lambda: out.exists() and out.stat().st_size)
        workers[0].kill()
        assert out.read_text().count("\n") < 800
        _, messages = run.communicate(timeout=90)
        assert len(client.nthreads()) == 1
    assert b"800 of 801 read" in messages
    assert out.read_text() == score("corpus.jsonl", "missing", "--format", "jsonl").stdout
    assert "sleeping" not in Path("dask.log").read_text()


def test_an_unreachable_scheduler_destroys_nothing(score, corpus, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    Path("out").write_text("precious")
    with socket.socket() as unused, pytest.raises(HeedfulError, match="Cannot reach"):
        unused.bind(("127.0.0.1", 0))
        score(corpus(1), "-o", "out", "--overwrite", "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert Path("out").read_text() == "precious"


def test_the_missing_extra_is_named(score, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "heedful.batch.cluster")
    with pytest.raises(HeedfulError, match=r"\[dask\]"):
        score(corpus(1), "--scheduler", "127.0.0.1:1")
