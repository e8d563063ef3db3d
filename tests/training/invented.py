"""Invented features and interviews, with signals planted in them."""

import json
import random

import numpy as np
import torch

from heedful_export.heads import settings_for
from heedful_export.training.head_fitting import new_head
from heedful_runtime.features import Features
from heedful_runtime.passages import Exchange, Passage
from heedful_runtime.transcript import Interview, Turn

SIZE = 8
EVERYDAY = "garden kitchen bus window coffee sister shop rain office dog letter train market music road"
MOODS = ("happy cheerful rested hopeful calm", "sad hopeless exhausted empty worthless")


def features_of(prompts, answers, weights=None, texts=None):
    """One exchange a row. `texts` are (prompt, answer) pairs."""
    texts = texts or [("", "word")] * len(answers)
    passages = [
        Passage(Exchange(index, [asked], {index: said}, said.split()), 0, len(said.split()), said)
        for index, (asked, said) in enumerate(texts)
    ]
    weights = np.ones(len(answers)) if weights is None else weights
    arrays = (np.array(values, np.float32) for values in (answers, prompts, weights, np.ones(len(answers))))
    return Features(passages, *arrays)


def random_features(rows, seed, prompted=True):
    rng = np.random.default_rng(seed)
    texts = [
        (" ".join(rng.choice(EVERYDAY.split(), 2)) * prompted, " ".join(rng.choice(EVERYDAY.split(), 3)))
        for _ in range(rows)
    ]
    prompts, answers = rng.normal(size=(2, rows, SIZE))
    return features_of(prompts * prompted, answers, rng.uniform(0.2, 1, rows), texts)


def random_head(arch, **settings):
    """Every parameter is random, so that no layer can hide behind a zero."""
    torch.manual_seed(0)
    features = [random_features(5, seed) for seed in range(12)]
    chosen = settings_for(arch, width=8, categories=3, topics=3, **settings)
    head = new_head(arch, features, chosen, [str(person) for person in range(12)])
    with torch.no_grad():
        for parameter in head.module.parameters():
            parameter.normal_(std=0.3)
    return head


def turns_of(*texts):
    """The interviewer first, then in turn."""
    roles = ("interviewer", "participant")
    return tuple(Turn(role=roles[place % 2], text=text) for place, text in enumerate(texts))


def people(count=32, seed=0):
    """Every other person is positive, and says so."""
    rng = random.Random(seed)

    def answer(label):
        things, mood = rng.sample(EVERYDAY.split(), 3), rng.sample(MOODS[label].split(), 2)
        return "I went past the {} and the {} to the {} today and I felt {} and {}".format(*things, *mood)

    return [
        Interview(
            id=f"p{number}",
            label=number % 2,
            turns=turns_of("How have you been?", answer(number % 2), "And at home?", answer(number % 2)),
        )
        for number in range(count)
    ]


def changed(interview, **fields):
    return interview.model_copy(update=fields)


def write(path, interviews):
    fields = {"id", "turns", "label", "phq", "group", "split"}
    rows = [interview.model_dump(include=fields, exclude_none=True) for interview in interviews]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
