import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

import heedful
import heedful_zoo
from evaluation.invented import LOW, OTHER, changed, people, write
from heedful.check import check_device
from heedful_cli import app
from heedful_export.evaluation import Policy, Results, card, evaluate, fingerprints_of, predict, recalibration
from heedful_runtime.manifest import Calibration, Reference
from heedful_runtime.pipeline import Pipeline

TRAINED = people(12, seed=9)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    bundle = heedful_zoo.load("permissive").changed(
        name="ours",
        card="# Ours\n\nCredit to the makers.",
        relevance=None,
        calibration=Calibration(slope=0.1, intercept=-3, lower=-1, upper=1),
        fingerprints=fingerprints_of(TRAINED),
    )
    result = Pipeline(bundle).analyse(TRAINED[0].turns).result
    reference = Reference(
        turns=TRAINED[0].turns, **result.model_dump(include={"outcome", "probability", "flags"})
    )
    folder = tmp_path_factory.mktemp("model")
    bundle.changed(references=(reference,)).save(folder)
    return folder


@pytest.fixture(scope="module")
def clinic(model):
    """Labelled by the model's own noisy ranking, so that no test depends on its accuracy."""
    interviews = people(60)
    scores = [result.probability for result in heedful.Scorer(model).score_many(interviews)]
    ranks = np.argsort(np.argsort(scores)) + np.random.default_rng(0).normal(0, 10, len(scores))
    phq = (ranks / 3).clip(0, 27).round()
    return [changed(i, phq=score, label=int(score >= 10)) for i, score in zip(interviews, phq, strict=True)]


@pytest.fixture(scope="module")
def results(model, clinic):
    return evaluate(clinic, model)


def test_measures_what_the_scorer_gives(model, clinic, results):
    scored = list(heedful.Scorer(model).score_many(clinic))
    expected = roc_auc_score([i.label for i in clinic], [result.probability for result in scored])
    assert results.models["ours"].metrics["auc"].value == pytest.approx(expected)
    assert list(results.baselines) == ["prompt-only TF-IDF", "response-only TF-IDF", "random"]
    assert {group.field for group in results.models["ours"].subgroups} == {"gender", "age"}


def test_warns_first_when_prompts_predict_the_label(model, results):
    telling = evaluate(people(30, signal=0.5, telling=True), model)
    assert telling.baselines["prompt-only TF-IDF"].metrics["auc"].value == 1
    assert telling.baselines["response-only TF-IDF"].metrics["auc"].value < 0.8
    page = telling.html()
    assert page.index("alone predict the label") < page.index("<table")
    assert "WARNING: The interviewer's words alone" in telling.text()
    assert "alone predict" not in results.text()


def test_people_from_training_are_refused_unless_told_otherwise(model, clinic):
    mixed = clinic[:8] + [changed(i, id=f"renamed {i.id}") for i in TRAINED[:2]]
    with pytest.raises(heedful.HeedfulError, match=r"fitted on 2 of these 10 .*--allow-seen"):
        evaluate(mixed, model)
    assert evaluate(mixed, model, seen="skip").models["ours"].interviews == 8
    allowed = evaluate(mixed, model, seen="allow")
    assert allowed.models["ours"].interviews == 10
    assert any("flatter" in warning for warning in allowed.warnings)
    marked = [changed(i, split="test") for i in clinic[:8]] + TRAINED
    assert evaluate(marked, model, split="test").baselines["random"].interviews == 8


def test_recalibrated_copy(model, clinic, tmp_path):
    found = evaluate(clinic, model, recalibrate=tmp_path, policy=Policy(sensitivity=0.9))
    before, after = (found.models[name].metrics for name in ("ours", "ours-recalibrated"))
    assert after["brier"].value < before["brier"].value
    assert after["auc"] == before["auc"]
    scorer = heedful.Scorer(tmp_path)
    positives = [scorer.score(interview) for interview in clinic if interview.label]
    assert 0.9 <= np.mean([result.outcome == "elevated" for result in positives]) < 1
    assert scorer.prevalence == len(positives) / len(clinic)
    assert check_device(tmp_path).mismatches == 0
    assert "Credit to the makers." in scorer.pipeline.bundle.card
    for known in (clinic, TRAINED):
        with pytest.raises(heedful.HeedfulError, match="was fitted on"):
            evaluate(known, tmp_path)


def test_nobody_is_scored_by_a_calibration_that_saw_them(model, clinic, monkeypatch):
    pipeline = heedful.Scorer(model).pipeline
    predictions = [
        replace(p, raw=float(i.phq + row / 100))
        for row, (i, p) in enumerate(zip(clinic, predict(pipeline, clinic), strict=True))
    ]
    fitted_on = {}

    def recording(scores, *rest):
        calibration = Calibration(slope=1, intercept=-len(fitted_on) - 10, prevalence=0.5)
        fitted_on[calibration.intercept] = scores
        return calibration

    monkeypatch.setattr(recalibration, "fit_calibration", recording)
    crossed = recalibration.Recalibration(pipeline.bundle, clinic, predictions, Policy(), None).cross_fitted(
        0
    )
    for found in crossed:
        intercept = round(np.log(found.probability / (1 - found.probability)) - found.raw)
        assert found.raw not in fitted_on[intercept]


def test_a_hopeless_recalibration_writes_nothing(model, clinic, tmp_path):
    flipped = [changed(i, phq=None, label=1 - i.label) for i in clinic]
    for corpus, cause in (
        (flipped, "do not rise"),
        (clinic[:12], "Too few"),
        (clinic + TRAINED, "overconfident"),
    ):
        with pytest.raises(heedful.HeedfulError, match=cause):
            evaluate(corpus, model, seen="allow", recalibrate=tmp_path / "copy")
    assert not list(tmp_path.iterdir())


def test_results_file_reads_back(results, tmp_path):
    path = tmp_path / "results.json"
    path.write_text(results.to_json())
    assert Results.load(path) == results
    for content, cause in (('{"format_version": 2}', "newer"), ("[]", "not a results file")):
        path.write_text(content)
        with pytest.raises(heedful.HeedfulError, match=cause):
            Results.load(path)


def test_a_stored_results_file_still_opens():
    stored = Results.load(Path(__file__).with_name("results-1.json"))
    assert stored.models["ours"].metrics["auc"].value == 0.75
    assert "0.75 (0.50 to 0.90)" in stored.text()


def test_outputs_hold_no_transcript_text_and_no_markup_from_the_corpus(model, clinic):
    marked_up = [changed(i, meta={"site": "<script>alert(1)</script>|\x1b[2J"}) for i in clinic[:20]]
    found = evaluate(marked_up, model, by=["site"])
    page, described = found.html(), card(heedful_zoo.load(model), found.models)
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert r"\<script>alert(1)\</script>\|" in described
    assert "not validated on spoken clinical interviews" in described
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    for output in (re.sub(r'src="[^"]*"', "", page), described, found.text(), found.to_json()):
        assert "\x1b" not in output
        assert not {*LOW.split(), *OTHER.split()} - {"train"} & set(re.findall(r"\w+", output))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "test"}, "No interview is in that split"),
        ({"by": ["site"]}, "No interview has 'site'"),
        ({"analyses": ["topics"]}, "needs one of the kcg"),
        ({"analyses": ["learning"]}, "heedful compare"),
        ({"prevalence": 25}, "between 0 and 1"),
        ({"seen": True}, "seen must be"),
    ],
)
def test_bad_options(model, clinic, options, cause):
    with pytest.raises(heedful.HeedfulError, match=cause):
        evaluate(clinic, model, **options)


def test_one_class_is_refused(model, clinic):
    with pytest.raises(heedful.HeedfulError, match="only one class"):
        evaluate([i for i in clinic if i.label], model)


@pytest.mark.parametrize(
    "wrong",
    [
        "--quotes",
        "--undecided 0.2",
        "--skip-seen --allow-seen",
        "--prevalence 5",
        "--analysis speed",
        "--split all",
    ],
)
def test_wrong_usage_exits_2(wrong):
    assert CliRunner().invoke(app, ["evaluate", "corpus.jsonl", *wrong.split()]).exit_code == 2


def test_results_never_overwrite_the_corpus(model, clinic, tmp_path):
    corpus = write(tmp_path / "corpus.jsonl", clinic)
    run = CliRunner().invoke(app, ["evaluate", str(corpus), "--model", str(model), "--json", str(corpus)])
    assert "Write the results elsewhere" in str(run.exception)
    assert len(corpus.read_text().splitlines()) == len(clinic)


@pytest.mark.parametrize(
    "target", [("--recalibrate", "corpus.jsonl/copy"), ("--json", "absent/a.json"), ("--html", "x" * 300)]
)
def test_a_place_that_cannot_be_written_is_refused_before_scoring(
    model, clinic, tmp_path, monkeypatch, target
):
    monkeypatch.setattr(Pipeline, "analyse", lambda *_, **__: pytest.fail("scoring started"))
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "corpus.jsonl", clinic)
    run = CliRunner().invoke(app, ["evaluate", "corpus.jsonl", "--model", str(model), *target])
    assert "Cannot write" in str(run.exception)


def test_the_command_needs_no_torch(model, clinic, tmp_path):
    program = (
        "import atexit, sys, heedful_cli\n"
        "heavy = {'torch', 'onnx', 'transformers'}\n"
        "atexit.register(lambda: print(heavy & set(sys.modules), file=sys.stderr))\n"
        "heedful_cli.main()"
    )
    arguments = ["evaluate", write(tmp_path / "corpus.jsonl", clinic), "--model", model, "--json", "-"]
    arguments += ["--html", tmp_path / "page.html", "--recalibrate", tmp_path / "copy"]
    run = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    assert run.stderr.endswith("set()\n")
    assert list(json.loads(run.stdout)["models"]) == ["ours", "ours-recalibrated"]
    assert "Calibration" in (tmp_path / "page.html").read_text("utf-8")
