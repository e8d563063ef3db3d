"""Time to make a report, and whether `Session.add` slows down as an interview goes on.

    python benchmarks/report.py [--model NAME ...] [--turns 90 1000] [--repeats 9]

The interview is the example one, repeated with a few random words added to each turn, so that no cache
helps. Times are medians. Exits 1 if a report on up to 90 turns takes a second, or if `Session.add` at
turn 200 takes more than twice its time at turn 10.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import heedful
import heedful_zoo

EXAMPLE = heedful.read(Path(__file__).parent.parent / "examples" / "interview.txt").turns
MOOD_QUESTION = 6
Turns = list[dict[str, str]]


def turns_of(count: int) -> Turns:
    rng, words = random.Random(0), " ".join(turn.text for turn in EXAMPLE).split()
    return [
        {"role": turn.role, "text": " ".join([turn.text, *rng.choices(words, k=3)])}
        for turn in islice(cycle(EXAMPLE), count)
    ]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_command(model: str, turns: Turns) -> None:
    command = [sys.executable, "-m", "heedful_cli", "report", "-", "--model", model]
    subprocess.run(command, input=json.dumps(turns).encode(), stdout=subprocess.DEVNULL, check=True)


def seconds_to_add(scorer: heedful.Scorer, turn: int) -> float:
    """The same new answer, arriving as this turn of an interview."""
    session = heedful.Session(scorer)
    for earlier in turns_of(turn - 2):
        session.add(earlier["role"], earlier["text"])
    question, answer = EXAMPLE[MOOD_QUESTION : MOOD_QUESTION + 2]
    session.add(question.role, question.text)
    return seconds(lambda: session.add(answer.role, answer.text))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=heedful_zoo.names())
    parser.add_argument("--turns", nargs="+", type=int, default=[90, 1000])
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    repeats, missed = range(options.repeats), False

    print("| Model | Turns | `report()`, warm (ms) | `heedful report`, start to exit (ms) | Page (kB) |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for model in options.model:
        scorer = heedful.Scorer(model)
        for turns in map(turns_of, options.turns):
            if scorer.score(turns).outcome == "insufficient":
                sys.exit(f"{model} abstains on {len(turns)} turns, so a timing would leave out most work.")
            size = len(heedful.report(turns, scorer).encode())
            warm = median(seconds(partial(heedful.report, turns, scorer)) for _ in repeats)
            cold = median(seconds(partial(run_command, model, turns)) for _ in repeats)
            print(f"| {model} | {len(turns):,} | {1000 * warm:.0f} | {1000 * cold:.0f} | {size / 1000:.0f} |")
            missed |= len(turns) <= 90 and warm >= 1

    print("\n| Model | `Session.add` at turn 10 (ms) | At turn 200 (ms) |\n| --- | ---: | ---: |")
    for model in options.model:
        scorer = heedful.Scorer(model)
        early, late = (median(seconds_to_add(scorer, turn) for _ in repeats) for turn in (10, 200))
        print(f"| {model} | {1000 * early:.2f} | {1000 * late:.2f} |")
        missed |= late > 2 * early
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
