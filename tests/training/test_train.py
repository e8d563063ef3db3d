"""From a corpus to a folder."""

import random
import shutil
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import heedful
from heedful.check import check_device
from heedful_cli import app
from heedful_export.evaluation import seen_in
from heedful_export.training import ARCHITECTURES, Options, fit, fit_run, fitting, models, train, workflow
from heedful_runtime.bundle import Bundle
from heedful_runtime.encoder import Encoder
from heedful_runtime.pipeline import Pipeline
from training.invented import changed, people, turns_of, write

QUICK = {"encoder": "words", "folds": 2, "settings": {"steps": 20}}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def command(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], env={"COLUMNS": "400"})


@pytest.fixture(scope="module")
def corpus():
    rows = people(40)
    rows[0] = changed(
        rows[0], id="Quillon", turns=rows[0].turns + turns_of("Zarvexin?", "Thornwickshire " * 9)
    )
    return [
        changed(row, phq=4 + 11 * row.label, split="test" if n >= 32 else None) for n, row in enumerate(rows)
    ]


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    path = write(root / "corpus.jsonl", corpus)
    result = command(
        path, "--arch", "kcg-mv", "--out", root / "mine", "--epochs", 8, "--folds", 2, "--gnn", "gin"
    )
    assert (result.exit_code, result.stdout) == (0, ""), result.output
    assert "AUC, cross-validated" in result.stderr
    return root / "mine"


def test_the_command_writes_a_whole_bundle_that_has_learned(trained, tmp_path):
    copy = shutil.copytree(trained, tmp_path / "elsewhere")
    results = list(heedful.Scorer(copy).score_many(people(10, seed=5)))
    assert min(r.probability for r in results[1::2]) > max(r.probability for r in results[0::2])
    assert results[1].phq.score > results[0].phq.score
    assert check_device(copy).mismatches == 0
    assert Bundle.load(copy).manifest.recipe["settings"]["gnn"] == "gin"


def test_the_bundle_keeps_the_safety_screen_and_has_a_card(trained, cache):
    bundle = Bundle.load(trained)
    assert bundle.manifest.screen == cache.base.manifest.screen
    assert all(text in bundle.card for text in ("# mine", "cross-validated", "test split", "prompt-only"))


def test_the_bundle_holds_none_of_the_corpus_text(trained, corpus):
    stored = b"".join(contents(trained).values()).lower()
    for text in ("Quillon", "Zarvexin", "Thornwickshire", corpus[1].turns[1].text, str(trained.parent)):
        assert all(text.lower().encode(code) not in stored for code in ("utf-8", "utf-32-le"))
    assert "garden".encode("utf-32-le") in stored  # a keyword that many used


def test_test_rows_change_nothing_and_a_seed_fixes_everything(corpus, tmp_path):
    def hash_of(interviews, name, seed=0):
        bundle = train(interviews, "jlpc", tmp_path / name / "model", seed=seed, **QUICK).bundle
        assert seen_in(bundle.manifest.fingerprints, corpus) == [row.split != "test" for row in corpus]
        return bundle.hash

    state = torch.get_rng_state()
    assert hash_of(corpus, "a") == hash_of(corpus[:32], "b") != hash_of(corpus, "c", seed=1)
    assert torch.equal(state, torch.get_rng_state())


def test_copies_of_training_interviews_are_not_tested_on(corpus, tmp_path):
    copies = [changed(row, id=f"copy of {row.id}", split="test") for row in corpus[:6]]
    result = train(corpus + copies, "response-only", tmp_path / "model", **QUICK)
    assert result.evaluations["test split"].interviews == 8
    assert "6 of the test interviews repeat" in result.bundle.card


def test_copies_of_training_interviews_are_not_validated_on(corpus, tmp_path, monkeypatch):
    rows = corpus[:32] + [changed(row, split="dev") for row in corpus[32:]]
    copies = [changed(row, id=f"copy of {row.id}", split="dev") for row in corpus[:6]]
    options = {"paper": True, "encoder": "words", "epochs": 2, "calibrate": False}
    fits = []
    monkeypatch.setattr(workflow, "fit_run", lambda *given: fits.append(given) or fit_run(*given))
    result = train(copies + rows, "linear", tmp_path / "model", **options)
    ((training, _, validation),) = fits
    assert (training, validation) == (rows[:32], rows[32:])
    assert "6 of the dev interviews repeat" in result.bundle.card


def test_held_out_scores_come_from_models_that_never_saw_the_person(cache):
    """Each person has words of their own and a chance label, which a model can only memorise."""
    rng = random.Random(0)
    texts = [" ".join("".join(rng.choices(ascii_lowercase, k=5)) for _ in range(3)) for _ in range(40)]
    rows = [
        changed(i, group=f"g{n % 40}", turns=turns_of("So?", texts[n % 40])) for n, i in enumerate(people(80))
    ]
    run = fit_run(rows, Options(arch="response-only", encoder="words", settings={"steps": 60}), cache=cache)
    seen = run.model.head.scores(cache.sample(run.bundle, rows).features)

    def accuracy(scores):
        return np.mean((scores > 0) == [row.label for row in rows])

    assert accuracy(seen) > 0.9 > 0.7 > accuracy(run.held_out.scores)


def test_the_similarity_threshold_is_chosen_on_the_validation_data(cache, monkeypatch):
    def loss(_, probabilities, labels):
        judged.append(len(probabilities))
        return [3, 1, 2][len(judged) - 1]

    judged = []
    monkeypatch.setattr(models, "log_loss", loss)
    rows, options = people(38), Options(arch="similarity", encoder="words", epochs=1, calibrate=False)
    bundle = fit(rows[:28], options, rows[28:], cache)
    assert judged == [10, 10, 10]
    assert bundle.manifest.recipe["settings"]["density"] == models.DENSITIES[1]
    with pytest.raises(heedful.HeedfulError, match="both the training and the validation"):
        fit(rows, options, rows[28:], cache)


def test_response_only_never_sees_a_prompt_and_the_cache_embeds_once(cache, monkeypatch):
    options = Options(arch="response-only", epochs=2, calibrate=False)
    pipeline = Pipeline(fit(people(), options, cache=cache))
    scores = {pipeline.head(pipeline.features(turns_of(asked, "yes"))).score for asked in ("Sad?", "Happy?")}
    assert len(scores) == 1
    monkeypatch.setattr(Encoder, "_run", lambda *_: pytest.fail("embedded again"))
    assert fit(people(), options.changed(arch="jlpc"), cache=cache).manifest.arch == "jlpc"


def test_relevance_keeps_the_bundled_pass(cache):
    manifest = fit(
        people(), Options(arch="jlpc", epochs=1, calibrate=False, relevance=True), cache=cache
    ).manifest
    assert manifest.relevance == cache.base.manifest.relevance
    assert manifest.join_backchannels and manifest.encoder.context and manifest.english_only


def test_a_corpus_in_another_language_lifts_the_language_gate(cache):
    said = "Esta semana he dormido muy poco y no tengo ganas de salir de casa ni de hablar con mis amigos"
    rows = [changed(interview, turns=turns_of("¿Cómo está?", said)) for interview in people()]
    options = Options(arch="response-only", encoder="words", epochs=1, calibrate=False)
    assert not fit(rows, options, cache=cache).manifest.english_only


@pytest.mark.parametrize("arch", ["jlpc-post", "similarity", "kcg-mv"])
def test_a_corpus_with_no_prompts_a_silent_person_and_one_test_row(arch, tmp_path):
    rows = [changed(interview, turns=interview.turns[1::2]) for interview in people(26)]
    rows[0], rows[1] = changed(rows[0], turns=turns_of("Hello?", "...")), changed(rows[1], split="test")
    result = train(rows, arch, tmp_path / "model", **QUICK)
    assert result.evaluations["cross-validated"].metrics["auc"].value > 0.9
    assert result.evaluations["test split"].interviews == 1


def test_a_model_at_chance_says_so(tmp_path):
    result = train(people(), "prompt-only", tmp_path / "model", **QUICK)
    assert "not shown to beat chance" in result.warnings[0]
    assert "not shown to beat chance" in result.bundle.card


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([changed(i, label=1) for i in people()], "only one class"),
        ([*people(), changed(people(1)[0], id="x", label=None)], "missing for 'x'"),
        (people() + people(1), "duplicate ids: 'p0'"),
        (people(12), "Too few people"),
        ([changed(i, split="test") for i in people()], "Too few people"),
    ],
)
def test_a_faulty_corpus_is_refused_before_any_work(rows, message, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "base_bundle", lambda *_: pytest.fail("training started"))
    with pytest.raises(heedful.HeedfulError, match=message):
        train(write(tmp_path / "corpus.jsonl", rows), "jlpc", tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--arch", "jplc"], ", ".join(ARCHITECTURES)),
        (["--arch", "jlpc", "--epochs", 0], "'epochs'"),
        (["--arch", "jlpc", "--set", "colour=red"], "'colour'"),
        (["--arch", "jlpc", "--set", "self=1"], "'self'"),
        (["--arch", "jlpc", "--gnn", "gat"], "'gnn'"),
        (["--arch", "jlpc", "--encoder", "absent.txt"], "does not exist"),
        (["--arch", "jlpc", "--encoder", "~nobody9/model"], "does not exist"),
        (["--arch", "jlpc", "--read-prompts"], "length-gated"),
        (["--arch", "length-gated", "--encoder", "permissive"], "Hugging Face"),
        (["--arch", "jlpc", "--sensitivity", 90], "shares"),
    ],
)
def test_wrong_usage_exits_2(arguments, message, tmp_path):
    result = command(tmp_path / "corpus.jsonl", "--out", tmp_path / "model", *arguments)
    assert result.exit_code == 2
    assert message in " ".join(result.stderr.replace("│", " ").split())


def test_what_is_at_the_destination_is_never_lost(trained, tmp_path, monkeypatch):
    out = shutil.copytree(trained, tmp_path / "model")
    before, write_bytes = contents(out), Path.write_bytes
    with pytest.raises(heedful.HeedfulError, match="already holds a bundle"):
        train(people(), "response-only", out, **QUICK)
    with pytest.raises(heedful.HeedfulError, match="not a bundle's"):
        train(people(), "response-only", tmp_path, overwrite=True, **QUICK)

    def interrupted(path, content):
        if path.name == "manifest.json" and tmp_path in path.parents:
            raise KeyboardInterrupt
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(people(), "response-only", out, overwrite=True, **QUICK)
    assert list(tmp_path.iterdir()) == [out]
    assert contents(out) == before
