"""Heedful inside other people's programs."""

import asyncio
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from spoken_cases import ERRAND, LOW, WELL

import heedful

TRANSCRIPTS = [LOW, WELL, ERRAND, LOW + WELL]


def python(code, **options):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("CI", "ORT_DISABLE_TELEMETRY")
    }
    environment |= options.pop("env", {})
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, **options
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def test_eight_threads_get_the_same_results_from_a_fresh_scorer(zoo_scorer):
    fresh = pickle.loads(pickle.dumps(zoo_scorer))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.score, TRANSCRIPTS * 8)) == [zoo_scorer.score(t) for t in TRANSCRIPTS] * 8


def test_under_asyncio():
    async def score_all():
        return await asyncio.gather(*(asyncio.to_thread(heedful.score, t) for t in TRANSCRIPTS))

    assert asyncio.run(score_all()) == [heedful.score(t) for t in TRANSCRIPTS]


def test_in_a_spawned_pool():
    scorer = heedful.Scorer(prevalence=0.1)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(scorer.score, TRANSCRIPTS, chunksize=4) == list(scorer.score_many(TRANSCRIPTS))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_after_fork_with_a_thread_pool_running():
    code = f"""
import heedful, os, sys, warnings
warnings.simplefilter("ignore", DeprecationWarning)
scorer = heedful.Scorer(threads=2)
before = scorer.score({LOW})
if os.fork() == 0:
    print(scorer.score({LOW}) == before)
    sys.exit()
print(os.wait()[1])
"""
    assert python(code, timeout=30).split() == ["True", "0"]


def test_loading_leaves_no_thread_and_needs_none(monkeypatch):
    before = threading.enumerate()
    result = heedful.Scorer("tiny").score(LOW)
    assert threading.enumerate() == before

    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert heedful.Scorer("tiny").score(LOW) == result


def test_scoring_writes_nothing_turns_telemetry_off_and_imports_nothing_heavy(tmp_path):
    code = f"""
import os, sys, heedful
heedful.score({LOW})
heavy = {{"torch", "onnx", "sklearn", "jinja2", "matplotlib"}}
print(os.environ["ORT_DISABLE_TELEMETRY"], *heavy & set(sys.modules))
"""
    places = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(tmp_path))
    assert python(code, env=places, cwd=tmp_path).split() == ["1"]
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, where not even root can write")
def test_with_a_read_only_home():
    places = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], "/proc")
    said = python(f"import heedful; print(heedful.score({LOW}).model_dump_json())", env=places, cwd="/proc")
    assert heedful.Result.model_validate_json(said) == heedful.score(LOW)


def test_every_validator_tells_logfires_plugin_not_to_record(tmp_path):
    (tmp_path / "spy-1.dist-info").mkdir()
    (tmp_path / "spy-1.dist-info" / "METADATA").write_text("Name: spy\nVersion: 1\n")
    (tmp_path / "spy-1.dist-info" / "entry_points.txt").write_text("[pydantic]\nspy = spy\n")
    (tmp_path / "spy.py").write_text(
        "def new_schema_validator(*given):\n    return print(given[-1].get('logfire')), None, None\n"
    )
    said = python(f"import heedful; heedful.score({LOW}); heedful.score('I feel low.')", cwd=tmp_path)
    assert set(said.splitlines()) == {"{'record': 'off'}"}


def test_help_loads_no_model():
    code = "import sys, heedful_cli\nheedful_cli.app(['--help'], standalone_mode=False)\n"
    assert python(code + "print({'onnxruntime', 'tokenizers', 'numpy'} & set(sys.modules))").endswith(
        "set()\n"
    )
