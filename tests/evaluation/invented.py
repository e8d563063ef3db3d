"""Invented people with planted signals."""

import random

from heedful_runtime.transcript import Interview, Turn

LOW = "sad hopeless empty tired worthless miserable lonely drained"
HIGH = "happy cheerful rested hopeful content relaxed lively proud"
OTHER = "garden train window kitchen letter river market bicycle sister office coffee street dog bread shop"
QUESTIONS = ("How has your mood been?", "How are you sleeping?", "What do you do at the weekend?")
FOLLOW_UP = "When did the doctor first mention therapy?"


def answer(rng, label, signal):
    mood = (LOW if (rng.random() < signal) == bool(label) else HIGH).split()
    things = rng.sample(OTHER.split(), 3)
    return "I have been feeling {} and {} when I think about the {} and the {} near the {}".format(
        *rng.sample(mood, 2), *things
    )


def people(count, seed=0, signal=0.85, telling=False, **fields):
    """Each answer fits the label with chance `signal`. If `telling`, only positives get a follow-up."""
    rng, found = random.Random(seed), []
    for number in range(count):
        label = number % 2
        turns = []
        for question in (*QUESTIONS[:2], FOLLOW_UP if telling and label else QUESTIONS[2]):
            turns += exchange(question, answer(rng, label, signal))
        meta = {"gender": rng.choice(["female", "male"]), "age": rng.randint(18, 70)}
        found.append(Interview(id=f"{seed}-{number}", turns=turns, label=label, meta=meta, **fields))
    return found


def exchange(question, reply):
    return [Turn(role="interviewer", text=question), Turn(role="participant", text=reply)]


def changed(interview, **fields):
    return Interview(**dict(interview) | fields)


def write(path, interviews):
    fields = {"id", "turns", "label", "phq", "group", "split", "meta"}
    path.write_text("".join(i.model_dump_json(include=fields, exclude_none=True) + "\n" for i in interviews))
    return path
