from itertools import accumulate, combinations

import numpy as np
import pytest

import heedful
import heedful_zoo
from heedful.reading import as_transcript
from heedful.reporting.categories import categories_of
from heedful.reporting.course import course_of
from heedful.reporting.graphs import MOST_KEYWORDS, MOST_PASSAGES, similarity_panels
from heedful.reporting.layout import draw
from heedful_runtime.manifest import RelevanceSpec
from heedful_runtime.similarity import similarity_graph
from heedful_runtime.words import words_in

VIEWS = ("categories", "similarity", "keywords")


@pytest.mark.parametrize("model", ["jlpc", "similarity-mv", "kcg-mv", "with relevance"])
def test_the_course_equals_scoring_each_beginning(scorer_with, turns, model):
    if model == "with relevance":
        scorer = scorer_with(relevance=RelevanceSpec(look_above=-3, topic_floor=0.5), prevalence=0.1)
    else:
        scorer = heedful.Scorer(model)
    read = as_transcript(turns).turns
    points = course_of(read, scorer.pipeline, scorer.pipeline.analyse(read, scorer.prevalence), []).points
    words = accumulate(len(words_in(turn["text"])) for turn in turns[1::2])
    for exchanges, so_far in enumerate(words, 1):
        drawn = next((point.probability for point in reversed(points) if point.words <= so_far), None)
        assert drawn == pytest.approx(scorer.score(turns[: 2 * exchanges]).probability, abs=1e-6)


@pytest.mark.parametrize(
    ("model", "own"),
    [
        ("response-only", None),
        ("jlpc", "categories"),
        ("similarity", "similarity"),
        ("similarity-mv", "similarity"),
        ("kcg", "keywords"),
        ("kcg-mv", "keywords"),
    ],
)
def test_a_borrowed_view_says_that_it_is_not_part_of_the_score(page_of, turns, model, own):
    page = page_of(turns, model)
    for view in VIEWS:
        assert ("Not part of the score" in page.select_one(f"#{view} h3").get_text()) == (view != own)
    assert ("Effect" in page.select_one("#categories thead").get_text()) == (own == "categories")


def test_views_are_left_out_without_their_zoo_models(page_of, turns, monkeypatch):
    plain, jlpc = heedful.Scorer("response-only"), heedful.Scorer("jlpc")
    monkeypatch.setattr(heedful_zoo, "names", list)
    assert not page_of(turns, plain).select("#research, [href='#research']")
    assert [view["id"] for view in page_of(turns, jlpc).select("#research section")] == ["categories"]


def test_categories_hold_every_question_and_add_up(turns):
    analysis = heedful.Scorer("jlpc").pipeline.analyse(as_transcript(turns).turns)
    found = categories_of(analysis.features, analysis.output.categories, analysis.weights)
    category_of = {question: one.number for one in found for question in one.questions}
    likeliest = analysis.output.categories.argmax(axis=1) + 1
    assert [category_of[turn["text"]] for turn in turns[::2]] == likeliest.tolist()
    assert sum(one.share for one in found) == pytest.approx(1)
    assert sum(one.effect for one in found) == pytest.approx(analysis.output.score, abs=1e-5)


def test_drawn_edges_are_the_models_and_nodes_are_turn_numbers(turns):
    pipeline, read = heedful.Scorer("similarity-mv").pipeline, as_transcript(turns).turns
    features = pipeline.features(read)
    adjacency = similarity_graph(features, pipeline.manifest.graph.thresholds)  # here a node is a turn
    questions, answers = similarity_panels(read, pipeline, features)
    assert (questions.turns, answers.turns) == (list(range(1, 29, 2)), list(range(2, 29, 2)))
    for panel in (questions, answers):
        assert panel.drawing.edges
        assert all(adjacency[int(e.one.label) - 1, int(e.other.label) - 1] for e in panel.drawing.edges)


def test_keywords_are_each_speakers_own_words(page_of, turns):
    page = page_of(turns, "kcg-mv")
    for view, spoken in (("questions", turns[::2]), ("answers", turns[1::2])):
        keywords = {node.get_text() for node in page.select(f"#keywords .{view} .node")}
        assert keywords
        assert keywords <= set(words_in(" ".join(turn["text"] for turn in spoken).lower()))


@pytest.mark.parametrize("density", [0, 0.1, 1])
@pytest.mark.parametrize(
    "labels",
    [["1", "3"], ["1000a"] * MOST_PASSAGES, ["concentration", "sleeping", "home"] * (MOST_KEYWORDS // 3)],
)
def test_nodes_stay_apart_and_in_the_frame(labels, density):
    joined = np.triu(np.random.default_rng(0).random((len(labels), len(labels))) < density, 1)
    drawing = draw(labels, (joined | joined.T).astype(np.float32))
    assert len(drawing.edges) == joined.sum()
    for node in drawing.nodes:
        assert node.width / 2 <= node.x <= drawing.width - node.width / 2
        assert drawing.node_height / 2 <= node.y <= drawing.height - drawing.node_height / 2
    for a, b in combinations(drawing.nodes, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= drawing.node_height
