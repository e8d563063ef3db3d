"""Time and peak memory of `heedful train`, and how scoring time grows with an interview's length.

    python benchmarks/training.py [--interviews 200] [--turns 90] [--arch NAME ...]

The corpus is invented: 550 participant words and 900 of the interviewer's in 90 turns, with no sentence
repeated, so that no cache helps. Each architecture trains in a process of its own. Needs Linux or macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import heedful

HEADS = (
    "jlpc jlpc-pre jlpc-post prompt-only response-only prompt-response linear linear-mv similarity "
    "similarity-mv kcg kcg-mv length-gated-svm"
)
ANYONE = (
    "we went to the shop after work and then my sister came round for dinner with her children it was "
    "raining so the bus took a long time I have been painting the kitchen this week and reading about "
    "gardens our neighbour keeps a dog that barks in the morning when you walk past the gate to school"
)
MOODS = ("happy cheerful rested hopeful calm", "sad hopeless exhausted empty worthless")
ANSWER_WORDS, PROMPT_WORDS = 12, 20


def turns_of(count: int, label: int, rng: random.Random) -> list[dict[str, str]]:
    def sentence(mean_words: int) -> str:
        return " ".join(rng.choices(ANYONE.split(), k=2 + int(rng.expovariate(1 / (mean_words - 1.5)))))

    turns = []
    for _ in range(count // 2):
        mood = f" I feel {rng.choice(MOODS[label ^ (rng.random() < 0.25)].split())}" * (rng.random() < 0.15)
        turns.append({"role": "interviewer", "text": f"{sentence(PROMPT_WORDS)}?"})
        turns.append({"role": "participant", "text": f"{sentence(ANSWER_WORDS)}{mood}."})
    return turns


def train(corpus: Path, arch: str, out: Path) -> tuple[float, float]:
    """Seconds from the command's start to its end, and its peak resident megabytes."""
    command = [sys.executable, "-m", "heedful_cli", "train", corpus, "--arch", arch, "--out", out]
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as messages:
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=messages).pid, 0)
        if status:
            messages.seek(0)
            sys.exit(messages.read())
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def microseconds_per_word(scorer: heedful.Scorer, words: int, repeats: int) -> float:
    turns = turns_of(2 * words // (ANSWER_WORDS + PROMPT_WORDS), 1, random.Random(words))
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        scorer.score(turns)
        times.append(time.perf_counter() - start)
    return min(times) / words * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--interviews", type=int, default=200)
    parser.add_argument("--turns", type=int, default=90)
    parser.add_argument("--arch", nargs="+", default=HEADS.split())
    given = parser.parse_args()
    rng = random.Random(0)
    labels = [int(number % 3 == 0) for number in range(given.interviews)]
    rows = [{"id": str(n), "label": y, "turns": turns_of(given.turns, y, rng)} for n, y in enumerate(labels)]
    print("| Architecture | Seconds to train | Peak MB | µs a word at 1,500 | At 40,000 | Ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.jsonl"
        corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
        for arch in given.arch:
            seconds, peak = train(corpus, arch, Path(folder) / arch)
            scorer = heedful.Scorer(Path(folder) / arch)
            short, long = microseconds_per_word(scorer, 1500, 10), microseconds_per_word(scorer, 40_000, 2)
            print(f"| {arch} | {seconds:.0f} | {peak:.0f} | {short:.1f} | {long:.1f} | {long / short:.2f} |")


if __name__ == "__main__":
    main()
