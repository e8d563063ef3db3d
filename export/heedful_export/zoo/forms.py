"""The same answers as people would really give them: typed or spoken, alone or amid other talk."""

import random
from collections.abc import Callable, Sequence

from heedful_runtime.transcript import Interview, Turn
from heedful_runtime.words import words_in

Turns = Sequence[Turn]
_FILLERS = ("um", "uh", "like", "you know", "i mean", "er")
_BACKCHANNELS = ("mm", "okay", "right", "mhm", "I see", "yeah", "sorry to hear that", "take your time")


def paragraphs(turns: Turns) -> list[Turn]:
    """The first two exchanges."""
    return list(turns[:4])


def spoken(turns: Turns, rng: random.Random) -> list[Turn]:
    """Lower case, without punctuation, with a filler about every twelfth word."""

    def said(text: str) -> str:
        words = words_in(text)
        return " ".join(f"{rng.choice(_FILLERS)} {word}" if rng.random() < 1 / 12 else word for word in words)

    return [Turn(role=turn.role, text=said(turn.text)) for turn in turns]


def buried(turns: Turns, visit: Turns, rng: random.Random) -> list[Turn]:
    """Each exchange at a random place in a visit, all in the spoken style."""
    exchanges = _exchanges(visit)
    for exchange in _exchanges(turns):
        exchanges.insert(rng.randint(1, len(exchanges)), exchange)
    return spoken([turn for exchange in exchanges for turn in exchange], rng)


def unprompted(turns: Turns) -> list[Turn]:
    return [turn for turn in turns if turn.role == "participant"]


def reprompted(turns: Turns, prompts: dict[str, list[str]], rng: random.Random) -> list[Turn]:
    """Other wordings of questions that ask in turn about mood and about worry."""
    reworded = []
    for index, answer in enumerate(unprompted(turns)):
        kind = rng.choice(["any", *[("mood", "worry")[index % 2]] * 2])
        reworded += [Turn(role="interviewer", text=rng.choice(prompts[kind])), answer]
    return reworded


def interrupted(turns: Turns, rng: random.Random) -> list[Turn]:
    """Answers cut into short turns between backchannels."""
    cut = []
    for turn in turns:
        words = turn.text.split()
        while turn.role == "participant" and len(words) > (size := rng.randint(6, 18)):
            cut += [
                Turn(role="participant", text=" ".join(words[:size])),
                Turn(role="interviewer", text=rng.choice(_BACKCHANNELS)),
            ]
            words = words[size:]
        cut.append(Turn(role=turn.role, text=" ".join(words)))
    return cut


def measured_forms(
    people: Sequence[Interview], visits: Sequence[Interview], seed: int
) -> dict[str, list[Interview]]:
    """Every form that the zoo is measured on."""
    rng = random.Random(seed)
    forms: dict[str, Callable[[Turns], Turns]] = {
        "six answers": lambda turns: turns,
        "paragraphs": paragraphs,
        "spoken": lambda turns: spoken(paragraphs(turns), rng),
        "buried": lambda turns: buried(paragraphs(turns), rng.choice(visits).turns, rng),
        "no prompts": lambda turns: unprompted(paragraphs(turns)),
        "backchannels": lambda turns: interrupted(spoken(paragraphs(turns), rng), rng),
    }
    return {
        name: [with_turns(person, form(person.turns)) for person in people] for name, form in forms.items()
    }


def training_forms(
    turns: Turns, visits: Sequence[Interview], prompts: dict[str, list[str]], rng: random.Random
) -> list[Turns]:
    def short() -> list[Turn]:
        return reprompted(paragraphs(turns), prompts, rng)

    return [
        turns,
        reprompted(turns, prompts, rng),
        paragraphs(turns),
        unprompted(rng.choice([turns, paragraphs(turns)])),
        interrupted(spoken(short(), rng), rng),
        buried(short(), rng.choice(visits).turns, rng),
    ]


def with_turns(person: Interview, turns: Turns) -> Interview:
    return person.model_copy(update={"turns": tuple(turns)})


def _exchanges(turns: Turns) -> list[list[Turn]]:
    exchanges: list[list[Turn]] = []
    for turn in turns:
        if not exchanges or (turn.role == "interviewer" and exchanges[-1][-1].role == "participant"):
            exchanges.append([])
        exchanges[-1].append(turn)
    return exchanges
