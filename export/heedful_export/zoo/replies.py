"""What a short reply means after a given question."""

import random

from heedful_export.zoo.written import Line, Question, Reply, Written

# By the question's form and the reply's kind: the PHQ-8 total that each strength suggests.
_PRESENT, _ABSENT = {1: 8.5, 2: 14.0, 3: 18.0}, {1: 4.5, 2: 3.0, 3: 2.0}
_SCORES = {
    "bad": {"yes": _PRESENT, "yes-bad": _PRESENT, "no": _ABSENT, "no-bad": _ABSENT},
    "good": {
        "yes": {1: 6.0, 2: 2.5, 3: 1.5},
        "no": {1: 12.0, 2: 14.5, 3: 17.5},
        "no-good": {1: 11.0, 2: 15.0, 3: 18.5},
    },
    "how": {"how": {0: 2.5, 1: 7.0, 2: 13.5, 3: 18.5}},
    "often": {"often": {0: 2.5, 1: 7.0, 2: 14.0, 3: 18.5}},
}
_HARM_ABOVE = 6.5
_HARM_SCORE = 17.0


def crossed(written: Written, count: int, rng: random.Random, topics: set[str] | None = None) -> list[Line]:
    """Random questions, each with a reply that fits its form."""
    questions = [question for question in written.questions if topics is None or question.topic in topics]
    fitting = {form: [r for r in written.replies if r.kind in kinds] for form, kinds in _SCORES.items()}
    unsure = [reply for reply in written.replies if reply.kind == "unsure"]
    return [
        _meaning(question, rng.choice(unsure if rng.random() < 0.05 else fitting[question.form]))
        for question in rng.choices(questions, k=count)
    ]


def confirmations(written: Written, count: int, rng: random.Random) -> list[Line]:
    """Plain agreement with an interviewer who mentions suicide without asking about it."""
    replies = [reply.text for reply in written.replies if reply.kind in ("yes", "no") and reply.strength == 2]
    return [
        Line(None, None, "n", rng.choice(written.prompts["confirm"]), rng.choice(replies))
        for _ in range(count)
    ]


def _meaning(question: Question, reply: Reply) -> Line:
    about_harm = question.topic == "harm"
    if reply.kind == "unsure" or question.topic == "-":
        return Line(None, None, "n" if about_harm else ".", question.text, reply.text)
    score = _SCORES[question.form][reply.kind][reply.strength]
    if not about_harm:
        return Line(score, question.topic, ".", question.text, reply.text)
    if score > _HARM_ABOVE:
        return Line(max(score, _HARM_SCORE), "general", "!", question.text, reply.text)
    return Line(None, None, "n", question.text, reply.text)  # most depressed people say no too
