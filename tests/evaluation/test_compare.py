import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from evaluation.invented import FOLLOW_UP, HIGH, LOW, OTHER, QUESTIONS, changed, people, write
from heedful import HeedfulError
from heedful_cli import app
from heedful_export.corpus import person_of
from heedful_export.evaluation import compare, runner
from heedful_export.evaluation.protocols import PROTOCOLS, Request
from heedful_runtime.encoder import Encoder

QUICK = {"steps": 25, "rate": 0.01}


def table(results, title):
    return next(t for section in results.sections for t in section.tables if t.title == title)


def section(results, title):
    return next(section for section in results.sections if section.title.startswith(title))


def marked(interviews):
    return [
        changed(i, split=("train", "train", "train", "dev", "test")[n // 2 % 5])
        for n, i in enumerate(interviews)
    ]


@pytest.fixture
def runs(monkeypatch):
    """The training people, options and validation people of each fit."""
    seen, fit_run = [], runner.fit_run

    def recording(interviews, options, validation, cache):
        seen.append((interviews, options, validation))
        return fit_run(interviews, options, validation, cache)

    monkeypatch.setattr(runner, "fit_run", recording)
    return seen


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    """A word-vector file: an axis for mood, and one for each word."""
    words = f"{LOW} {HIGH} {OTHER} mood sleeping weekend therapy".split()
    moods = [(word in LOW.split()) - (word in HIGH.split()) for word in words]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    np.savetxt(path, np.column_stack([words, moods, np.eye(len(words))]), "%s")
    return path


def test_shuffled_labels_give_chance_through_search_tuning_and_calibration(vectors):
    # Everyone is there twice, so a model that was tested on people it had seen would score far higher.
    interviews = people(60, telling=True)
    labels = random.Random(0).sample([i.label for i in interviews], len(interviews))
    twice = [
        changed(i, id=f"{i.id}-{copy}", group=i.id, label=label)
        for i, label in zip(interviews, labels, strict=True)
        for copy in range(2)
    ]
    results = compare(
        twice, ["jlpc", "similarity"], folds=2, encoder=vectors, settings={**QUICK, "steps": 12}
    )
    for found in (results.models | results.baselines).values():
        assert found.metrics["auc"].low <= 0.5 <= found.metrics["auc"].high


def test_each_passage_is_embedded_once_for_all_folds_and_architectures(monkeypatch):
    read, run = Counter(), Encoder._run

    def counting(self, layers, question, answer):
        read[self.spec.layers, len(question), *question, *answer] += 1
        return run(self, layers, question, answer)

    monkeypatch.setattr(Encoder, "_run", counting)
    results = compare(
        people(40, signal=1), ["response-only", "jlpc"], folds=2, calibrate=False, settings=QUICK
    )
    assert len(read) >= 100
    assert set(read.values()) == {1}
    assert results.models["response-only"].metrics["auc"].value > 0.9


def test_cross_validation_leaves_the_test_split_alone(runs):
    results = compare(
        marked(people(60)), ["prompt-only"], folds=2, calibrate=False, epochs=1, encoder="words"
    )
    assert {i.split for trained, _, _ in runs for i in trained} == {"train", "dev"}
    assert results.models["prompt-only"].interviews == 48


def test_jlpc_splits():
    interviews = [changed(i, group=f"person {n // 2}") for n, i in enumerate(people(200))]
    splits = PROTOCOLS["jlpc"](interviews, Request()).splits
    assert len({tuple(split.test) for split in splits}) == 10
    for split in splits:
        parts = [
            {person_of(interviews[row]) for row in rows}
            for rows in (split.train, split.validation, split.test)
        ]
        assert [len(part) for part in parts] == [56, 14, 30]
        assert len(set.union(*parts)) == 100


def test_jlpc_protocol_reads_prompts_with_bert():
    options = PROTOCOLS["jlpc"](people(40), Request(encoder="glove.txt")).options("length-gated")
    assert (options["encoder"], options["read_prompts"]) == ("google-bert/bert-base-uncased", True)


def test_jlpc_protocol(runs):
    interviews = people(60, telling=True)
    interviews[:6] = [changed(i, turns=i.turns[:1]) for i in interviews[:6]]  # nothing to read
    results = compare(interviews, ["prompt-response", "jlpc-post"], protocol="jlpc", seeds=2, epochs=3)
    assert all(o.paper and o.remove_prompts and not o.calibrate for _, o, _ in runs)
    assert [options.seed for _, options, _ in runs] == [0, 1, 0, 1]
    for found in results.models.values():
        assert found.metrics["undecided"].value == found.metrics["insufficient"].value == 0
    assert "alone predict the label" in results.warnings[0]
    assert any("nothing to read" in warning for warning in results.warnings)
    rows = results.paper.tables[0].rows
    assert [(row[0], row[2]) for row in rows] == [
        ("Random", "0.303 (0.081)"),
        ("PR", "0.324 (0.121)"),
        ("JLPCPost", "0.440 (0.080)"),
    ]
    text = " ".join(results.text().split())
    for departure in ("not GloVe", "Runs: 2, where the paper has 10", "Epochs: 3", "not the paper's 170"):
        assert departure in text


def test_multi_view_protocol(monkeypatch, runs):
    found, call = [], runner.Runner.__call__
    monkeypatch.setattr(runner.Runner, "__call__", lambda *given: found.append(call(*given)) or found[-1])
    results = compare(
        marked(people(60)),
        ["kcg-mv"],
        protocol="multi-view",
        seeds=2,
        epochs=4,
        encoder="words",
        analyses=["all"],
    )
    for trained, options, validation in runs:
        assert ({i.split for i in trained}, {i.split for i in validation}) == ({"train"}, {"dev"})
        assert options.head_settings.best_epoch
    assert {i.split for run in found for i in run.test} == {"test"}
    f1s = [
        f1_score([i.label for i in run.test], [p.leans_positive for p in run.predictions], average="macro")
        for run in found
    ]
    ours = f"{np.mean(f1s):.2f} ({np.std(f1s, ddof=1):.2f})"
    assert table(results, "Test set").rows[0][:3] == ("KCG-MV", ours, "0.76 (0.03)")
    best = np.mean([max(epoch.macro_f1 for epoch in run.curve) for run in found])
    assert table(results, "Development set").rows[0][1].startswith(f"{best:.2f}")
    assert "The encoder is words, not all-mpnet-base-v2." in results.departures

    asked, answered = (
        " ".join(r[1] for r in table(results, view).rows) for view in ("Interviewer", "Participant")
    )
    assert "weekend" in asked and "weekend" not in answered
    assert "hopeless" in answered and "hopeless" not in asked
    assert len(section(results, "Learning").charts[0].series["kcg-mv"]) == 4


def test_multi_view_protocol_keeps_a_copy_out_of_a_later_split():
    def copy(interview, split):
        return changed(interview, id=f"{interview.id} in {split}", split=split)

    corpus = marked(people(60))
    trained, dev = corpus[0], corpus[6]
    copies = [copy(trained, "dev"), copy(trained, "test"), copy(dev, "test")]
    plan = PROTOCOLS["multi-view"](copies + corpus, Request())
    assert plan.interviews == corpus
    assert any(text.startswith("3 dev or test interviews repeat") for text in plan.departures([]))
    with pytest.raises(HeedfulError, match="Every test interview repeats"):
        PROTOCOLS["multi-view"](corpus[:8] + copies, Request())


@pytest.fixture(scope="module")
def jlpc(vectors):
    interviews = people(56, signal=1)
    for number, interview in enumerate(interviews[:8]):  # mislabelled, so that there are errors to quote
        turns = [
            t.model_copy(update={"text": f"{t.text} <b>rare{number}</b>"}) for t in interview.turns[1::2]
        ]
        mixed = [turn for pair in zip(interview.turns[::2], turns, strict=True) for turn in pair]
        interviews[number] = changed(interview, label=1 - interview.label, turns=mixed)
    analyses = ["categories", "ablation", "learning"]
    options = {"folds": 2, "calibrate": False, "encoder": vectors, "settings": QUICK}
    return compare(interviews, ["jlpc"], analyses=analyses, quotes=True, **options)


def test_signal_words_are_the_planted_ones(jlpc):
    for _, positive, negative in table(jlpc, "Signal words").rows:
        assert len(set(positive.split(", ")) & set(LOW.split())) >= 6
        assert len(set(negative.split(", ")) & set(HIGH.split())) >= 6


def test_categories_cover_every_prompt(jlpc):
    sizes = section(jlpc, "Prompt categories").tables[0].rows
    assert (sum(row[1] for row in sizes), sum(row[2] for row in sizes)) == (3 * 56, len(QUESTIONS))
    assert [row[0] for row in table(jlpc, "Stability across seeds").rows] == ["0 and 1", "0 and 2", "1 and 2"]
    assert len(section(jlpc, "Learning").charts) == 2


def test_ablation_changes_the_settings(runs):
    options = {"folds": 2, "calibrate": False, "encoder": "words", "epochs": 1}
    results = compare(people(40), ["jlpc"], analyses=["ablation"], **options)
    settings = [(o.head_settings.categories, o.head_settings.entropy) for _, o, _ in runs[::2]]
    assert settings == [(11, 0.1), (11, 0), (1, 0.1)]
    assert len(section(results, "Ablation").tables[0].rows) == 3


def test_quotes_are_escaped_and_only_in_the_page(jlpc):
    page = jlpc.html()
    assert "This page holds transcript text" in page
    assert "how has your mood been" in page
    assert re.search(r"&lt;b&gt;rare\d", page)
    assert "<b>" not in page
    assert not re.search(r"rare\d|how has your mood", jlpc.to_json() + jlpc.text() + repr(jlpc))
    for _, error, name, share, _, _ in jlpc.quotes[1].rows:
        assert (share > 0) == (error == "false positive")
        assert int(name.removeprefix("0-")) < 8


@pytest.mark.parametrize(
    ("count", "options", "cause"),
    [
        (40, {"archs": ["jlpc", "bert"]}, "Unknown architecture 'bert'"),
        (40, {"archs": []}, "Name the architectures"),
        (40, {"protocol": "loo"}, "Unknown protocol"),
        (40, {"protocol": "jlpc", "folds": 3}, "no folds"),
        (40, {"analyses": ["topics"]}, "needs one of the kcg"),
        (40, {"quotes": True}, "Only the categories analysis"),
        (22, {}, "training part is too small"),
        (40, {"folds": 2, "analyses": ["learning"]}, "learning analysis .* too small"),
    ],
)
def test_refusals_come_before_training(runs, count, options, cause):
    with pytest.raises(HeedfulError, match=cause):
        compare(people(count), **{"archs": ["jlpc"]} | options)
    assert not runs


@pytest.mark.parametrize("wrong", ["", "--arch jlpc jplc", "--arch jlpc --analysis speed"])
def test_wrong_usage_exits_2(wrong):
    assert CliRunner().invoke(app, ["compare", "corpus.jsonl", *wrong.split()]).exit_code == 2


def test_command_takes_several_names_after_one_option(tmp_path):
    corpus = write(tmp_path / "corpus.jsonl", people(40, telling=True))
    options = "--arch prompt-only response-only --folds 2 --epochs 2 --no-calibrate --encoder words --json -"
    run = CliRunner().invoke(app, ["compare", str(corpus), *options.split()])
    assert list(json.loads(run.stdout)["models"]) == ["prompt-only", "response-only"]
    assert FOLLOW_UP not in run.output
