"""All of `score` beside the fastest peer, in one run, on one thread: python benchmarks/speed.py DATA

DATA holds gp_visits.jsonl and mood.jsonl (docs/zoo.md). The baseline needs huggingface_hub, and only
embeds the participant's turns.
"""

import argparse
import os
import random
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

import heedful
import heedful_zoo
from heedful_export.zoo.forms import buried, paragraphs
from heedful_runtime.tokens import Tokenizer

Items = list[dict[str, str]]
BASELINE = "Xenova/all-MiniLM-L6-v2"


def answers_of(items: Items) -> list[str]:
    return [item["text"] for item in items if item["role"] == "participant"]


def baseline() -> Callable[[Items], object]:
    """Quantised MiniLM in plain ONNX Runtime, with turns sorted by length, in batches of 4."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(BASELINE, "onnx/model_quantized.onnx"), options)
    bundle = heedful_zoo.load("permissive")
    tokenize = Tokenizer(bundle.parts[bundle.manifest.encoder.tokenizer])  # MiniLM's own

    def embed(items: Items) -> object:
        texts = sorted(([101, *tokenize(text)[:510], 102] for text in answers_of(items)), key=len)
        vectors = []
        for start in range(0, len(texts), 4):
            batch = texts[start : start + 4]
            ids = np.array([text + [0] * (len(batch[-1]) - len(text)) for text in batch])
            mask = (ids > 0).astype(np.int64)
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[
                0
            ]
            vectors.append((states * mask[..., None].astype(np.float32)).sum(1) / mask.sum(1, keepdims=True))
        return vectors

    return embed


def workloads(data: Path) -> dict[str, list[Items]]:
    visits, people = (list(heedful.read_many(data / f"{name}.jsonl")) for name in ("gp_visits", "mood"))
    rng = random.Random(0)
    forms = {
        "GP visits": [visit.turns for visit in visits],
        "buried": [buried(paragraphs(p.turns), v.turns, rng) for p, v in zip(people[:150], cycle(visits))],
        "all mood": [person.turns for person in people[200:300]],
    }
    return {
        name: [[{"role": turn.role, "text": turn.text} for turn in turns] for turns in interviews]
        for name, interviews in forms.items()
    }


def milliseconds(
    stacks: dict[str, Callable[[Items], object]], interviews: Sequence[Items]
) -> dict[str, float]:
    """The mean time of an interview. Stacks take turns, ten interviews at a time, so that noise hits all."""
    totals = dict.fromkeys(stacks, 0.0)
    for start in range(0, len(interviews), 10):
        for name, run in stacks.items():
            began = time.perf_counter()
            for items in interviews[start : start + 10]:
                run(items)
            totals[name] += time.perf_counter() - began
    return {name: 1000 * total / len(interviews) for name, total in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    loads = workloads(parser.parse_args().data)
    stacks = {"baseline": baseline()} | {
        f"`{name}`": heedful.Scorer(name).score for name in heedful_zoo.names()
    }
    warm_up = [{"role": "participant", "text": "I feel low and I have thought about ending my life. " * 4}]
    for run in stacks.values():
        run(warm_up)
    times = {name: milliseconds(stacks, interviews) for name, interviews in loads.items()}
    print(*(f"{name} {version(name)}" for name in ("onnxruntime", "tokenizers")), sep=", ")
    print("| |", " | ".join(times), "|\n|" + " --- |" * (len(times) + 1))
    for name in stacks:
        cells = (f"{ms[name]:.1f} ms ({ms['baseline'] / ms[name]:.2g}×)" for ms in times.values())
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
