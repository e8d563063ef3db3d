"""Start-up, scaling with length, and endurance: python benchmarks/footprint.py [TRANSCRIPTS]

It reads its memory from /proc, so it needs Linux.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import heedful
import heedful_zoo

EXAMPLE = Path(__file__).parents[1] / "examples" / "interview.txt"
TURNS = heedful.read(EXAMPLE).turns
IMPORTS = "import numpy, onnxruntime, tokenizers, pydantic"
Items = list[dict[str, str]]


def seconds(run: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        run()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def python(code: str) -> str:
    return subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"}, text=True
    )


def invented(words: int, rng: random.Random) -> Items:
    """The example's exchanges, with a new number in each answer so that none repeats."""
    items, said = [], 0
    while said < words:
        first = 2 * rng.randrange(len(TURNS) // 2)
        asked, answered = TURNS[first].text, f"{TURNS[first + 1].text} {rng.randrange(10**4)}"
        items += [{"role": "interviewer", "text": asked}, {"role": "participant", "text": answered}]
        said += len(f"{asked} {answered}".split())
    return items


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def start_up() -> None:
    sources = {
        "list": repr([turn.model_dump(include={"role", "text"}) for turn in TURNS]),
        "text": repr(EXAMPLE.read_text("utf-8")),
        "file": f"Path({str(EXAMPLE)!r})",
    }
    processors = os.sched_getaffinity(0)
    for allowed in ({min(processors)}, processors):
        os.sched_setaffinity(0, allowed)
        print(f"First score on {len(allowed)} of {len(processors)} processors")
        for name, source in sources.items():
            code = f"import heedful; from pathlib import Path; heedful.score({source})"
            pairs = [[seconds(lambda c=c: python(c), 1) for c in (code, IMPORTS)] for _ in range(41)]
            first = statistics.median(first for first, _ in pairs)
            ratio = statistics.median(first / imports for first, imports in pairs)
            status = python(code + "; print(open('/proc/self/status').read())")
            peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
            print(f"  {name}: {first:.2f} s, {ratio:.2f} × the imports; {peak:.0f} MB")


def scaling() -> None:
    rng = random.Random(0)
    sizes = {1500: invented(1500, rng), 15000: invented(15000, rng), 40000: invented(40000, rng)}
    endless = (
        " ".join(item["text"] for item in sizes[40000][1::2])
        .lower()
        .replace(".", "")
        .replace(",", "")
        .split()
    )
    print("Time per word at 15,000 and 40,000 words over that at 1,500; one unpunctuated turn of 20,000")
    for name in heedful_zoo.names():
        score = heedful.Scorer(name).score
        usual, *longer = (seconds(lambda s=score, i=items: s(i), 5) / words for words, items in sizes.items())
        turn = seconds(lambda s=score: s([{"role": "participant", "text": " ".join(endless[:20000])}]), 1)
        print(f"  {name:14}", *(f"{each / usual:.2f}" for each in longer), f"{turn:.2f} s")


def endurance(count: int) -> None:
    rng, scorer = random.Random(0), heedful.Scorer()
    for done, _ in enumerate(scorer.score_many(invented(70, rng) for _ in range(count)), 1):
        if done in (count // 10, count):
            print(f"Memory after {done:,} different transcripts: {resident_mb():.0f} MB")
    busy = heedful.Scorer(threads=2)
    busy.score(EXAMPLE)
    began = time.process_time()
    time.sleep(2)
    print(f"CPU time of an idle scorer in 2 s: {1000 * (time.process_time() - began):.1f} ms")


if __name__ == "__main__":
    start_up()
    endurance(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
    scaling()
