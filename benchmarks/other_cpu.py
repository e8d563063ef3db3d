"""Do scores agree on another processor? python benchmarks/other_cpu.py CORPUS COUNT MODEL COMMAND...

COMMAND starts a Python that has Heedful, such as: qemu-x86_64 -cpu Haswell /usr/bin/python3
"""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

corpus, count, model, *command = sys.argv[1:]
with Path(corpus).open("rb") as file:
    lines = b"".join(islice(file, int(count)))


def scored(python: list[str]) -> list[dict]:
    score = ["-m", "heedful_cli", "score", "-", "--format", "jsonl", "--model", model]
    run = subprocess.run([*python, *score], input=lines, stdout=subprocess.PIPE, check=True)
    return [json.loads(row) for row in run.stdout.splitlines()]


pairs = list(zip(scored([sys.executable]), scored(command), strict=True))
gaps = [abs((here["probability"] or 0) - (there["probability"] or 0)) for here, there in pairs]
changed = sum(any(here[key] != there[key] for key in ("outcome", "flags")) for here, there in pairs)
print(f"Probabilities differ by {sum(gaps) / len(gaps):.2g} on average and {max(gaps):.2g} at most.")
print(f"{changed} of {len(pairs)} outcomes or flags changed.")
