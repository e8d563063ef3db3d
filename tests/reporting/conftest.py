"""Barely trained models, with settings that force an outcome, so that no test rests on accuracy."""

from itertools import count
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import heedful
import heedful_zoo
from heedful.reporting.research import zoo_pipeline
from heedful_export.training import fit_head, settings_for
from heedful_runtime.manifest import Calibration, PhqScale
from heedful_runtime.pipeline import Pipeline

PHQ = PhqScale(scale="PHQ-8", slope=1, intercept=11, below=-5, above=5, coverage=0.8)
THRESHOLDS = {"elevated": (-9, -8), "indeterminate": (-9, 9), "not_elevated": (8, 9)}
ARCHS = ("response-only", "jlpc", "similarity-mv", "kcg-mv", "similarity", "kcg")


@pytest.fixture(scope="package")
def example():
    return Path(__file__).parents[2] / "examples" / "interview.txt"


@pytest.fixture
def turns(example):
    return [{"role": turn.role, "text": turn.text} for turn in heedful.read(example).turns]


@pytest.fixture(scope="package")
def store(tmp_path_factory, example):
    """A zoo of bundles that read every passage and flag none."""
    folder = tmp_path_factory.mktemp("zoo")
    (folder / "parts").mkdir()
    base = heedful_zoo.load("permissive")
    base = base.changed(
        relevance=None,
        join_backchannels=True,
        removed_prompts=(),
        lengths=base.manifest.lengths.model_copy(update={"minimum": 30}),
        screen=base.manifest.screen.model_copy(update={"flag_above": 1e9}),
        calibration=Calibration(lower=-0.5, upper=0.5, phq=PHQ),
    )
    whole = Pipeline(base).features(heedful.read(example).turns)
    halves = [whole.select(range(7)), whole.select(range(7, len(whole)))] * 5
    for arch in ARCHS:
        settings = settings_for(arch, steps=3)
        head = fit_head(arch, halves, [0, 1] * 5, settings, people=list("abcdefghij"))
        head.attach(base).changed(name=arch).save(folder / arch, folder / "parts")
    return folder


@pytest.fixture(autouse=True)
def zoo(store, monkeypatch):
    monkeypatch.setattr(heedful_zoo, "FOLDER", store)
    monkeypatch.setattr(heedful_zoo, "PARTS", store / "parts")


@pytest.fixture(scope="package", autouse=True)
def no_models_carried_over():
    zoo_pipeline.cache_clear()
    yield
    zoo_pipeline.cache_clear()


@pytest.fixture
def scorer_with(store):
    """A scorer that gives `outcome` to whatever it scores, and with `flags` flags every passage."""

    def make(outcome=None, *, flags=False, prevalence=None, **fields):
        bundle = heedful_zoo.load("response-only").changed(name="custom")
        if outcome:
            lower, upper = THRESHOLDS[outcome]
            fields["calibration"] = Calibration(slope=0.1, lower=lower, upper=upper, phq=PHQ)
        if flags:
            everything = {"look_above": -1e9, "flag_above": -1e9}
            fields["screen"] = bundle.manifest.screen.model_copy(update=everything)
        folder = next(path for number in count() if not (path := store / f"custom-{number}").exists())
        bundle.changed(**fields).save(folder, store / "parts")
        return heedful.Scorer(folder, prevalence=prevalence)

    return make


@pytest.fixture
def page_of():
    def make(transcript, scorer="response-only", **options):
        scorer = heedful.Scorer(scorer) if isinstance(scorer, str) else scorer
        return BeautifulSoup(heedful.report(transcript, scorer, **options), "html.parser")

    return make


@pytest.fixture
def markup():
    return (
        "</p></mark></title></style><script>document.title='ran'</script><img src=x onerror=alert(1)> "
        "&amp; \"><a href='#x'>{{ 7 * 7 }}<!-- ]]>"
    )
