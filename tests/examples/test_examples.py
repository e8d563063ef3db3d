import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from fastapi.testclient import TestClient

import heedful
from heedful.session import Progress

EXAMPLES = Path(__file__).parents[2] / "examples"
TURNS = [{"role": t.role, "text": t.text} for t in heedful.read(EXAMPLES / "interview.txt").turns]
ANSWERS = [turn["text"] for turn in TURNS[1::2]]


def example(name, run_name=None):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name=run_name)


def test_the_example_interview_gets_a_score():
    assert heedful.score(EXAMPLES / "interview.txt").probability is not None


def test_the_chatbot_runs_from_a_terminal():
    command = [sys.executable, EXAMPLES / "intake_chatbot.py"]
    shown = subprocess.check_output(command, input="\n".join(ANSWERS[3:]), text=True)
    result = json.loads(shown.split("For the clinician:")[1])
    assert "a little more" in shown
    assert 0 < result["probability"] < 1


@pytest.mark.parametrize(
    ("advice", "questions"), [("escalate", [0]), ("enough", [0, 4]), ("next_question", [0, 1, 2, 3, 4])]
)
def test_the_chatbot_follows_advice_and_never_skips_the_safety_question(monkeypatch, advice, questions):
    progress = Progress(advice=advice, flags=(), words=0, words_wanted=0, seconds_wanted=0)
    monkeypatch.setattr(heedful.Session, "add", lambda *_, **__: progress)
    bot, asked = example("intake_chatbot"), []
    bot["interview"](asked.append)
    assert asked == [bot["QUESTIONS"][number] for number in questions]


def test_the_web_service_scores_and_reports():
    client = TestClient(example("web_service")["app"])
    assert client.post("/score", json={"turns": TURNS}).json() == heedful.score(TURNS).model_dump(mode="json")
    assert client.post("/report", json={"turns": TURNS}).text == heedful.report(TURNS)


@pytest.mark.parametrize(
    "body", [{"turns": "my secret"}, {"turns": [{"text": ["my secret"]}]}, {"turns": []}]
)
def test_the_web_service_refuses_bad_requests_without_repeating_them(body):
    reply = TestClient(example("web_service")["app"]).post("/score", json=body)
    assert reply.status_code == 422
    assert "secret" not in reply.text


def test_the_pandas_column_keeps_its_index_and_survives_a_gap(capsys):
    text = " ".join(ANSWERS)
    screen = example("pandas_column", "__main__")["screen"]
    assert "too_short" in capsys.readouterr().out
    rows = screen(pd.Series([None, text], index=["b", "a"]))
    assert rows.loc["a", "probability"] == heedful.score(text).probability
    assert rows["error"].notna().tolist() == [True, False]


def test_training_gives_a_model_that_scores(tmp_path, capsys):
    rng = random.Random(0)
    moods = {2: "happy rested hopeful calm cheerful", 18: "sad hopeless exhausted empty worthless"}
    with (tmp_path / "corpus.jsonl").open("w") as corpus:
        for person, phq in enumerate([2, 18] * 12):
            feelings = " ".join(f"I feel {word} most days." for word in rng.choices(moods[phq].split(), k=7))
            turns = [TURNS[6], {"role": "participant", "text": feelings}]
            print(json.dumps({"id": str(person), "phq": phq, "turns": turns}), file=corpus)
    example("train_your_own")["main"](tmp_path / "corpus.jsonl", tmp_path / "model")
    result = heedful.Scorer(tmp_path / "model").score(TURNS)
    assert f"{result.outcome} {result.probability}" in capsys.readouterr().out
    assert (tmp_path / "model" / "card.md").is_file()
