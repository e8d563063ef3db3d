"""The graphs that the runtime builds."""

import numpy as np
import pytest
from scipy.optimize import nnls

from heedful_export.training import fit_head, settings_for
from heedful_runtime import keywords
from heedful_runtime.errors import InputError
from heedful_runtime.head_inputs import WINDOW
from heedful_runtime.keywords import Topics, cross_edges, keyword_graph, keyword_graphs
from heedful_runtime.similarity import cosines, similarity_graph
from training.invented import SIZE, features_of, random_features, random_head

COMPONENTS = np.array([[3, 1, 0, 0.2], [0, 0.5, 2, 1]], np.float32)
TOPICS = Topics(
    {"words": np.array(["sleep", "tired", "work", "boss"]), "idf": np.ones(4), "components": COMPONENTS}
)


def edges_of(adjacency):
    assert (adjacency == adjacency.T).all() and adjacency.diagonal().all()
    return {tuple(pair) for pair in np.argwhere(np.triu(adjacency, 1)).tolist()}


def test_similarity_edges_stay_in_a_view_or_join_a_question_to_its_answer():
    features = features_of([[1, 0], [1, 0.1], [0, 0]], [[0, 1], [1, 0], [0.1, 1]])
    assert edges_of(similarity_graph(features, (0.9, 0.9))) == {(0, 2), (1, 5), (0, 1), (2, 3)}
    assert edges_of(similarity_graph(features, (0.999, 0.9))) == {(1, 5), (0, 1), (2, 3)}
    assert edges_of(similarity_graph(features, (0.9, 0.9), False)) == {(0, 2), (0, 3), (2, 3), (1, 5)}


def test_the_threshold_gives_the_density_asked_for():
    threshold = random_head("similarity-mv", density=0.3).inputs.graph.thresholds[1]
    pairs = [cosines(random_features(5, seed).answers)[np.triu_indices(5, 1)] for seed in range(12)]
    assert (np.array(pairs) >= threshold).mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("counts", [[2, 1, 0, 0], [1, 1, 3, 2], [0, 0, 0, 5]])
def test_topic_weights_are_the_non_negative_least_squares(counts):
    wanted = nnls(COMPONENTS.T, np.array(counts, float))[0]
    assert TOPICS.mixture(np.arange(4), np.array(counts)) == pytest.approx(wanted, abs=5e-3)


def test_sentences_go_to_their_best_keyword_and_edges_are_mean_cosines(monkeypatch):
    texts = ["tired and no sleep", "sleep again", "my boss at work", "nothing else"]
    vectors = np.array([[2, 0], [0, 1], [3, 4], [-1, 0]], np.float32)
    graph = keyword_graph(texts, vectors, np.ones(4, np.float32), TOPICS)
    assert graph.keywords == ["sleep", "work", None]
    assert graph.members.tolist() == [[1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    assert graph.adjacency[0] == pytest.approx([1, (0.6 + 0.8) / 2, 0])
    monkeypatch.setattr(keywords, "KEYWORDS", 1)
    assert keyword_graph(texts, vectors, np.ones(4, np.float32), TOPICS).keywords == ["sleep", None]


def test_keyword_views_are_joined_where_a_question_met_its_answer():
    texts = [("sleep", "tired"), ("sleep", "tired"), ("work", "boss")]
    asked, said = keyword_graphs(features_of(np.eye(3), np.eye(3), texts=texts), [TOPICS, TOPICS])
    edges = cross_edges(asked, said)
    joined = {(asked.keywords[i], said.keywords[j]): edges[i, j] for i, j in np.argwhere(edges)}
    assert joined == {("sleep", "tired"): 1, ("work", "boss"): 1}


def test_a_keyword_needs_five_people_not_five_interviews():
    texts = ["garden violin"] * 6 + ["garden harbour"] * 4
    features = [features_of(np.zeros((1, SIZE)), np.ones((1, SIZE)), texts=[("", text)]) for text in texts]
    settings, labels = settings_for("kcg-mv", epochs=1), [0, 1] * 5
    head = fit_head("kcg-mv", features, labels, settings, people=list("aaaaaabcde"))
    assert [topics.words for topics in head.inputs.topics] == [[], ["garden"]]
    with pytest.raises(InputError, match="people"):
        fit_head("kcg-mv", features, labels, settings)


def test_windows_bound_the_adjacency_and_drop_no_row():
    features = random_features(2 * WINDOW + 5, 0)
    inputs = random_head("similarity").inputs(features)
    assert inputs["adjacency"].shape == (3, 2 * WINDOW, 2 * WINDOW)
    assert (inputs["answers"][inputs["weights"] > 0] == features.answers).all()
