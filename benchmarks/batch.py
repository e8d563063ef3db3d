"""`heedful score` as a whole: two jobs against one, and peak memory as the input grows tenfold.

Run on a quiet Linux or macOS machine: python benchmarks/batch.py. Exits 1 if a target is missed.
"""

import argparse
import filecmp
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

LEAST_SPEED_UP = 1.7
MOST_GROWTH = 0.10
SAMPLE = Path(__file__).parents[1] / "tests/fixtures/formats/expected.json"


def write_corpus(path: Path, interviews: int, *lengths: int) -> Path:
    """Exchanges drawn from the sample interview, with a number in each answer so that none repeats."""
    turns = [turn["text"] for turn in json.loads(SAMPLE.read_bytes())["turns"]]
    exchanges, draw = list(zip(turns[::2], turns[1::2], strict=False)), random.Random(0)
    with path.open("w") as file:
        for number, words in zip(range(interviews), cycle(lengths)):
            said, length = [], 0
            while length < words:
                question, answer = draw.choice(exchanges)
                answer = f"{answer.rstrip('.')} {draw.randrange(10**6)}."
                said += [{"role": "interviewer", "text": question}, {"role": "participant", "text": answer}]
                length += len(answer.split())
            print(json.dumps({"id": f"interview-{number}", "turns": said}), file=file)
    return path


def measure(corpus: Path, jobs: int, model: str) -> tuple[float, float]:
    """Seconds, start-up included, and the peak resident megabytes of the run's largest process."""
    command = [sys.executable, "-m", "heedful_cli", "score", corpus, "--model", model, "--jobs", str(jobs)]
    start = time.perf_counter()
    run = subprocess.Popen(
        [*command, "-o", corpus.with_name(f"{jobs}.out"), "--overwrite"], stderr=subprocess.PIPE
    )
    _, status, usage = os.wait4(run.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(run.communicate()[1].decode())
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def speed(folder: Path, interviews: int, words: int, model: str) -> bool:
    corpus = write_corpus(folder / "long.jsonl", interviews, words)
    one, two = (measure(corpus, jobs, model)[0] for jobs in (1, 2))
    same = filecmp.cmp(folder / "1.out", folder / "2.out", shallow=False)
    print(f"{interviews:,} interviews of {words:,} participant words")
    print(f"  one job   {one:6.1f} s  {interviews / one:6.0f} a second")
    print(f"  two jobs  {two:6.1f} s  {interviews / two:6.0f} a second")
    print(f"  {one / two:.2f} times as fast (target {LEAST_SPEED_UP}); same rows: {same}")
    return same and one / two >= LEAST_SPEED_UP


def memory(folder: Path, sizes: list[int], words: int, model: str) -> bool:
    print(f"Peak memory with one job, on interviews of {words:,} participant words (1 in 8) or of one answer")
    peaks = []
    for size in sizes:
        seconds, peak = measure(write_corpus(folder / "short.jsonl", size, words, *[1] * 7), 1, model)
        with (folder / "1.out").open() as rows:
            scored = sum(json.loads(row)["probability"] is not None for row in rows)
        print(f"  {size:>9,}  {peak:6.1f} MB  {seconds:6.1f} s  {scored / size:.0%} got a score")
        peaks.append(peak)
    growth = peaks[1] / peaks[0] - 1
    print(f"  {growth:+.1%} (target: within {MOST_GROWTH:.0%})")
    return growth <= MOST_GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--interviews", type=int, default=3000, help="for the speed part")
    parser.add_argument("--words", type=int, default=300, help="for the speed part")
    parser.add_argument("--memory-sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--memory-words", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fast = speed(Path(folder), options.interviews, options.words, options.model)
        flat = memory(Path(folder), options.memory_sizes, options.memory_words, options.model)
    sys.exit(0 if fast and flat else 1)


if __name__ == "__main__":
    main()
