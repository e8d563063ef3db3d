"""Each model against its paper's equations, worked in loops or by another library."""

import math

import numpy as np
import pytest
import torch
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from heedful_export.heads import layers
from heedful_export.heads.layers import HEADS, Attention, Gat, Gcn, Gin
from heedful_export.training import fit_head, settings_for
from heedful_export.training.head_fitting import batch_of
from heedful_export.training.trainer import slanted_triangle
from training.invented import SIZE, features_of, random_head

RNG = np.random.default_rng(0)
PROMPTS, ANSWERS = RNG.normal(size=(2, 4, SIZE))
INTERVIEW = features_of(PROMPTS, ANSWERS)
NODES = RNG.normal(size=(3, SIZE))
PATH = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]])


@pytest.fixture(autouse=True)
def uncapped_attention(monkeypatch):
    monkeypatch.setattr(layers, "REACH", 1e4)


def weights_of(module):
    return {name: value.detach().numpy() for name, value in module.named_parameters()}


def tensors(*arrays):
    return [torch.tensor(np.array(array), dtype=torch.float32)[None] for array in arrays]


def memberships(w, prompts):
    return [softmax(w["category.weight"] @ prompt + w["category.bias"]) for prompt in prompts]


@pytest.mark.parametrize("arch", ["jlpc", "jlpc-pre", "jlpc-post"])
def test_jlpc_follows_equations_1_to_10(arch):
    head = random_head(arch, paper=True)
    w = weights_of(head.module)
    h = memberships(w, PROMPTS)
    rows = np.hstack([PROMPTS, ANSWERS]) if arch == "jlpc-pre" else ANSWERS
    logit = w["bias"].item()
    for k in range(3):
        z = sum(h[j][k] for j in range(4))
        logit += w["decision"][k] @ (sum(h[j][k] * rows[j] for j in range(4)) / z)
    if arch == "jlpc-post":
        logit += w["prompt_decision"] @ PROMPTS.mean(axis=0)
    assert head.scores([INTERVIEW])[0] == pytest.approx(logit, abs=1e-5)


def test_entropy_is_the_mean_over_all_turns_of_a_batch():
    head = random_head("jlpc", paper=True, dropout=0, entropy=0.7)
    h = memberships(weights_of(head.module), [*PROMPTS, PROMPTS[0]])
    wanted = 0.7 * sum(-p * math.log(p) for row in h for p in row) / 5
    batch = batch_of([head.inputs(INTERVIEW), head.inputs(INTERVIEW.select([0]))])
    assert head.module.train()(batch)["penalty"].item() == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("arch", "rows"),
    [
        ("prompt-only", PROMPTS),
        ("response-only", ANSWERS),
        ("prompt-response", np.hstack([PROMPTS, ANSWERS])),
    ],
)
def test_baselines_are_a_dense_layer_on_the_mean(arch, rows):
    head = random_head(arch, paper=True)
    w = weights_of(head.module)
    wanted = rows.mean(axis=0) @ w["weight"][:, 0] + w["bias"]
    assert head.scores([INTERVIEW])[0] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("arch", "reference"),
    [
        ("length-gated-svm", LinearSVC(C=0.25, class_weight="balanced", intercept_scaling=100, tol=1e-8)),
        ("response-only", LogisticRegression(C=0.25, class_weight="balanced", tol=1e-8)),
    ],
)
def test_the_trainer_reaches_scikit_learns_optimum(arch, reference):
    rng = np.random.default_rng(1)
    vectors = rng.normal(size=(60, SIZE))
    labels = (vectors[:, 0] + rng.normal(size=60) > 0.6).astype(int)
    features = [features_of([vector * 0], [vector]) for vector in vectors]
    settings = settings_for(arch, weight_decay=4, standardise=False, batch_size=60, rate=0.05)
    wanted = reference.fit(vectors, labels).decision_function(vectors)
    assert fit_head(arch, features, labels, settings).scores(features) == pytest.approx(wanted, abs=0.01)


def run_on_path(layer):
    return layer(*tensors(NODES, PATH, [1, 1, 1]))[0].detach().numpy()


def test_gcn_normalises_by_both_degrees():
    layer = Gcn(SIZE)
    w, side = weights_of(layer), 1 / math.sqrt(6)
    normalised = np.array([[1 / 2, side, 0], [side, 1 / 3, side], [0, side, 1 / 2]])
    wanted = np.maximum(normalised @ NODES @ w["linear.weight"].T + w["linear.bias"], 0)
    assert run_on_path(layer) == pytest.approx(wanted, abs=1e-5)


def test_gat_attends_to_neighbours_only():
    layer = Gat(SIZE)
    w = weights_of(layer)
    values = (NODES @ w["linear.weight"].T).reshape(3, HEADS, -1)
    wanted = np.zeros_like(values)
    for i in range(3):
        near = np.flatnonzero(PATH[i])
        for head, ends in enumerate(w["ends"]):
            e = np.array([ends[:, 0] @ values[i, head] + ends[:, 1] @ values[j, head] for j in near])
            wanted[i, head] = softmax(np.where(e > 0, e, 0.2 * e)) @ values[near, head]
    wanted = np.where(wanted > 0, wanted, np.expm1(wanted)).reshape(3, SIZE)
    assert run_on_path(layer) == pytest.approx(wanted, abs=1e-5)


def test_gin_sums_neighbours():
    layer = Gin(SIZE)
    layer.epsilon.data.fill_(0.5)
    a, b, c = NODES
    wanted = layer.mlp(*tensors([1.5 * a + b, 1.5 * b + a + c, 1.5 * c + b]))[0].detach().numpy()
    assert run_on_path(layer) == pytest.approx(wanted, abs=1e-5)


def torch_attention(ours, queries, keys):
    """The output and the maps of torch's own layer, given our weights."""
    theirs = torch.nn.MultiheadAttention(SIZE, HEADS, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key.weight, ours.value.weight])
    theirs.in_proj_bias.data = torch.cat([ours.query.bias, ours.key.bias, ours.value.bias])
    theirs.out_proj = ours.mix
    return theirs(queries, keys, keys, average_attn_weights=False)


@torch.no_grad()
def test_a_node_of_weight_two_is_attended_to_like_two_nodes():
    layer = Attention(SIZE)
    x, weights, repeated = tensors(NODES, [2, 1, 0], NODES[[0, 0, 1]])
    torch.testing.assert_close(layer(x, weights), torch_attention(layer, x, repeated)[0])


@torch.no_grad()
def test_linear_mv_shares_the_mean_of_its_two_cross_attention_maps():
    head = random_head("linear-mv", paper=True)
    m = head.module

    def pooled(pool, x):
        shares = pool.query(x).softmax(1)
        return (x * shares.repeat_interleave(SIZE // HEADS, 2)).sum(1, keepdim=True)

    views = [project[1](x) for project, x in zip(m.project, tensors(PROMPTS, ANSWERS), strict=True)]
    q, a = (x + torch_attention(within, x, x)[0] for within, x in zip(m.within, views, strict=True))
    mean = (torch_attention(m.across[0], q, a)[1] + torch_attention(m.across[1], a, q)[1]) / 2
    q, a = q + m.across[0].read(mean, a), a + m.across[1].read(mean, q)
    both = torch.cat([pooled(m.pools[0], q), pooled(m.pools[1], a)], 1)
    wanted = m.classify(pooled(m.global_encoder, both)).item()
    assert head.scores([INTERVIEW])[0] == pytest.approx(wanted, abs=1e-5)


def test_the_rate_rises_for_a_tenth_and_falls_to_a_thirty_second():
    rates = [slanted_triangle(done) for done in (0, 0.05, 0.1, 0.55, 1)]
    assert rates == pytest.approx([1 / 32, 33 / 64, 1, 33 / 64, 1 / 32])
