"""Each paper's idea, on data where it must make the difference."""

import random

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from heedful import HeedfulError
from heedful_export.corpus import cut, derive_lengths
from heedful_export.corpus.gating import words_of
from heedful_export.training import Options, fit_head, fit_run, predictive_prompts, settings_for
from heedful_export.training.head_fitting import batch_of
from heedful_runtime.manifest import Lengths
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview, Turn
from training.invented import EVERYDAY, SIZE, changed, features_of, people, turns_of

AXES = np.eye(SIZE)
LABELS = np.arange(240) % 2


def planted(prompts_and_answers):
    rng = np.random.default_rng(0)
    arrays = (np.array(prompts_and_answers(label)) for label in LABELS)
    return [features_of(*(array + rng.normal(0, 0.2, array.shape))) for array in arrays]


def held_out_auc(arch, features):
    head = fit_head(arch, features[:120], LABELS[:120])
    return roc_auc_score(LABELS[120:], head.scores(features[120:]))


def yes_to_one_no_to_the_other(label):
    yes, no = AXES[2], AXES[3]
    return [AXES[0], AXES[1]], [yes, no] if label else [no, yes]


def test_jlpc_beats_the_baselines_where_an_answers_meaning_depends_on_its_prompt():
    features = planted(yes_to_one_no_to_the_other)
    assert held_out_auc("jlpc", features) > 0.95
    assert held_out_auc("response-only", features) < 0.65
    assert held_out_auc("prompt-response", features) < 0.65


def test_entropy_regularisation_sharpens_the_categories():
    features = planted(yes_to_one_no_to_the_other)[:40]

    def sharpness(entropy):
        head = fit_head(
            "jlpc", features, LABELS[:40], settings_for("jlpc", entropy=entropy, steps=60, rate=0.05)
        )
        with torch.no_grad():
            return head.module(batch_of([head.inputs(one) for one in features]))["categories"].amax(-1).mean()

    assert sharpness(1.0) > sharpness(0.0) + 0.1


def test_the_multi_view_graph_beats_the_single_view_where_the_speaker_matters():
    def who_says_it(label):
        sad, neutral = [AXES[0], AXES[1]], [AXES[2], AXES[1]]
        return (neutral, sad) if label else (sad, neutral)

    features = planted(who_says_it)
    assert held_out_auc("similarity-mv", features) > 0.95
    assert held_out_auc("similarity", features) < 0.65


def with_questions(interviews, shortcut):
    """Chance questions for all and, for most positives, a telling one behind some backchannel."""
    rng = random.Random(0)
    asked = []
    for interview in interviews:
        questions = [f"What about the {thing}?" for thing in rng.sample(EVERYDAY.split(), 3)]
        if shortcut and rng.random() < (0.85 if interview.label else 0.05):
            questions.append(
                rng.choice(["", "Mhm. ", "I see, ", "Okay, nice. "]) + "When were you diagnosed?"
            )
        extra = turns_of(*(text for question in questions for text in (question, "a while ago")))
        asked.append(changed(interview, turns=interview.turns + extra))
    return asked


def test_the_prompt_search_finds_a_shortcut_and_invents_none():
    assert predictive_prompts(with_questions(people(100), shortcut=True)) == ["when were you diagnosed"]
    assert predictive_prompts(with_questions(people(100), shortcut=False)) == []


def test_a_removed_prompt_and_its_answer_are_not_read_in_use(cache):
    options = Options(arch="jlpc", encoder="words", epochs=2, calibrate=False)
    bundle = fit_run(with_questions(people(60), shortcut=True), options, cache=cache).bundle
    pipeline, turns = Pipeline(bundle), people(1)[0].turns
    extended = turns + turns_of("Right, yeah. When were you DIAGNOSED", "last year, and it was awful")
    assert pipeline.head(pipeline.features(extended)).score == pipeline.head(pipeline.features(turns)).score
    assert "diagnosed" not in bundle.manifest.model_dump_json()


def test_a_search_that_leaves_nothing_to_read_says_so(cache):
    asked = ("How is work?", "How is therapy?")
    rows = [changed(i, turns=turns_of(asked[i.label], i.turns[1].text)) for i in people()]
    with pytest.raises(HeedfulError, match=r"prompts give the label away.*--keep-prompts"):
        fit_run(rows, Options(arch="jlpc", encoder="words"), cache=cache)


def telling_after(onset, count=80, length=260):
    """One long answer each. A score that counts "sad" learns nothing before word `onset`."""
    texts = [["the"] * onset + ["sad" if number % 2 else "the"] * (length - onset) for number in range(count)]
    return [
        Interview(id=str(n), label=n % 2, turns=turns_of("So?", " ".join(t))) for n, t in enumerate(texts)
    ]


def count_of_sad(index, turns):
    """Each negative shares its noise with a positive, so that noise alone gives an AUC of exactly 0.5."""
    return turns[-1].text.count("sad") + 6 * np.random.default_rng(index // 2).normal()


@pytest.mark.parametrize(("onset", "minimum", "saturation"), [(40, 50, 60), (100, 120, 120), (0, 30, 20)])
def test_gating_recovers_a_planted_threshold(onset, minimum, saturation):
    lengths = derive_lengths(telling_after(onset), count_of_sad)
    assert (lengths.minimum, lengths.saturation) == (minimum, max(saturation, minimum))
    assert onset < lengths.keep_listening <= lengths.move_on == saturation


def test_the_minimum_spares_brief_interviews_that_are_scored_well():
    telling, silent = telling_after(0, count=40, length=50), telling_after(50, count=40, length=50)
    assert derive_lengths(telling_after(100, count=160) + telling, count_of_sad).minimum == 30
    assert derive_lengths(telling_after(100, count=160) + silent, count_of_sad).minimum == 120


def test_gating_falls_back_on_the_paper_for_a_small_short_or_uninformative_corpus():
    assert derive_lengths(telling_after(40, count=20), count_of_sad) == Lengths()
    assert derive_lengths(telling_after(0, length=30), count_of_sad) == Lengths()
    assert derive_lengths(telling_after(260), count_of_sad) == Lengths()


def test_silent_interviews_do_not_lower_the_minimum():
    silent = [changed(i, turns=turns_of("Hello?", "...")) for i in people(4)]
    assert derive_lengths(telling_after(40, count=20) + silent, count_of_sad).minimum == 30


def test_the_speaking_rate_comes_from_the_turns_times():
    timed = (Turn(role="participant", text="word " * 90, start=10, end=40),)
    assert derive_lengths([changed(i, turns=timed) for i in people(20)], count_of_sad).words_per_second == 3


def test_a_gate_counts_only_the_participants_words():
    turns = turns_of("One two?", "a b <laughter> c.", "Three?", "d e, f", "Four?", "g")
    assert [turn.text for turn in cut(turns, 5)] == ["One two?", "a b <laughter> c.", "Three?", "d e"]
    assert [words_of(cut(turns, gate)) for gate in range(9)] == [0, 1, 2, 3, 4, 5, 6, 7, 7]
