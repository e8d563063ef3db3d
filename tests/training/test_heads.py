"""What holds for every head: ONNX equals torch, and padding and faint rows change nothing."""

from dataclasses import replace

import numpy as np
import onnx
import pytest

from heedful_export.training import ARCHITECTURES, check_parity, fit_head, settings_for
from heedful_export.training.head_fitting import batch_of
from heedful_runtime.errors import InputError, ModelError
from heedful_runtime.head import Head
from training.invented import people, random_features, random_head

CASES = [(arch, {}) for arch in ARCHITECTURES] + [
    ("similarity-mv", {"gnn": "gat", "depth": 2}),
    ("kcg", {"gnn": "gin"}),
    ("jlpc-post", {"paper": True}),
]
INTERVIEWS = [*(random_features(rows, rows) for rows in (1, 2, 500)), random_features(4, 4, prompted=False)]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: "-".join([case[0], *case[1]]))
def head(request):
    return random_head(request.param[0], **request.param[1])


def test_onnx_equals_torch_for_1_2_and_500_exchanges_and_no_prompts(head, cache):
    bundle = head.attach(cache.base)
    graph, exported = onnx.load_from_string(bundle.parts[bundle.manifest.head]), Head(bundle)
    assert graph.ir_version <= 10  # the newest that onnxruntime 1.20 opens
    for features in INTERVIEWS:
        output = exported(features)
        assert output.score == pytest.approx(head.scores([features])[0], abs=1e-4)
        assert (output.contributions is None) == bool(bundle.manifest.graph)
        if output.contributions is not None:
            assert output.contributions.shape == (len(features),)
            assert output.contributions.sum() == pytest.approx(output.score, abs=1e-4)
        if head.arch.startswith("jlpc"):
            assert output.categories.sum(axis=1) == pytest.approx(np.ones(len(features)), abs=1e-5)


def test_padding_and_batch_neighbours_change_nothing(head):
    alone = [head.scores([features])[0] for features in INTERVIEWS]
    assert np.ptp(alone) > 0.01
    assert head.scores(INTERVIEWS) == pytest.approx(alone, abs=1e-4)
    padded = head.module(batch_of([head.inputs(features) for features in INTERVIEWS]))["score"]
    assert padded.tolist() == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("rows", [12, 280])
def test_faint_rows_change_almost_nothing(head, rows):
    features, kept = random_features(rows, 7), np.arange(rows) % 2 == 1
    faint = replace(features, weights=np.where(kept, features.weights, np.float32(1e-6)))
    without = head.scores([features.select(np.flatnonzero(kept))])[0]
    assert head.scores([faint])[0] == pytest.approx(without, abs=1e-3)
    assert head.scores([features])[0] != pytest.approx(without, abs=1e-3)


def test_the_parity_check_refuses_a_head_that_differs(cache):
    sample = cache.sample(cache.base.changed(relevance=None), people(8))
    head = fit_head("jlpc", sample.features, sample.labels, settings_for("jlpc", epochs=1))
    bundle = head.attach(cache.base.changed(relevance=None))
    head.module.bias.data += 0.01
    with pytest.raises(ModelError, match="not written"):
        check_parity(bundle, head)


@pytest.mark.parametrize("targets", [[0, 1], [0, 1, 2, 1], [0, 1, float("nan"), 1]])
def test_bad_targets_are_refused(targets):
    with pytest.raises(InputError, match="one target"):
        fit_head("response-only", INTERVIEWS, targets)


def test_the_best_epoch_is_the_one_kept():
    features = [random_features(3, seed) for seed in range(40)]
    labels = np.array([one.answers[:, 0].mean() > 0 for one in features])
    settings = settings_for("response-only", epochs=30, anneal=False, best_epoch=True, rate=0.05)
    # Against the opposite labels, training only makes things worse.
    head = fit_head("response-only", features, labels, settings, validation=(features, ~labels))
    f1 = [epoch.macro_f1 for epoch in head.curve]
    stopped = fit_head("response-only", features, labels, settings.changed(epochs=int(np.argmax(f1)) + 1))
    assert max(f1) > f1[-1]
    assert head.scores(features) == pytest.approx(stopped.scores(features))
