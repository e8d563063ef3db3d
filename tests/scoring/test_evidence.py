import math
import random

import pytest
from spoken_cases import ERRAND, LOW, WELL, turns

import heedful


def log_odds(probability):
    return math.log(probability / (1 - probability))


def test_evidence_points_into_the_callers_own_items(zoo_scorer):
    transcript = [{"role": "system", "content": "Be kind."}, *LOW]
    top = zoo_scorer.score(transcript, explain=True).evidence[0]
    assert top.turn in (2, 6)
    assert transcript[top.turn]["text"][top.start : top.end] == transcript[top.turn]["text"].rstrip(".")


def test_exact_weights_sum_to_the_log_likelihood_ratio():
    analysis = heedful.Scorer().pipeline.analyse(heedful.Transcript(turns=LOW + WELL).turns)
    ratio = log_odds(analysis.result.probability) - log_odds(analysis.result.prevalence)
    assert analysis.weights.sum() == pytest.approx(ratio, abs=1e-4)


def test_removing_the_top_passages_moves_the_score_far_more_than_random_ones(zoo_scorer):
    transcript = ERRAND * 4 + LOW + WELL + ERRAND * 4
    whole = zoo_scorer.score(transcript, explain=True)

    def moved(removed):
        rest = [turn | {"text": "Um."} if index in removed else turn for index, turn in enumerate(transcript)]
        return log_odds(whole.probability) - log_odds(zoo_scorer.score(rest).probability)

    top = [item.turn for item in whole.evidence if item.weight > 0][:2]
    rng = random.Random(0)
    by_chance = [abs(moved(rng.sample(range(1, len(transcript), 2), len(top)))) for _ in range(20)]
    assert moved(top) > 3 * sum(by_chance) / len(by_chance)


def test_graph_models_give_evidence_only_on_request():
    scorer = heedful.Scorer("similarity-mv")
    assert scorer.score(LOW).evidence == ()
    assert scorer.score(LOW, explain=True).evidence


def test_evidence_names_the_symptom():
    transcript = LOW + turns("How are you sleeping?", "Terribly. I lie awake most of the night, every night.")
    assert {item.turn: item.symptom for item in heedful.score(transcript).evidence}[7] == "sleep"
