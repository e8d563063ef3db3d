"""Prints the table of docs/comparison.md: python benchmarks/architectures.py DATA_DIR"""

import argparse
import sys
import time
from pathlib import Path

from heedful_export.evaluation import Measurement, compare
from heedful_export.evaluation.protocols.base import FINE_TUNED
from heedful_export.evaluation.tables import Cell, Table
from heedful_export.training import ARCHITECTURES
from heedful_export.zoo.corpora import Corpora
from heedful_runtime.transcript import Interview

MOOD_PEOPLE, CHAT_PEOPLE = 379, 300
FOLDS = 3
# Fine-tuning costs more than the other thirteen together, so it gets one epoch, not its usual three.
EPOCHS = 1


def measured(corpus: list[Interview], people: int) -> dict[str, Measurement]:
    """Both calls draw the same people and folds."""
    started, found = time.perf_counter(), {}
    for archs, epochs in (
        ([arch for arch in ARCHITECTURES if arch != FINE_TUNED], None),
        ([FINE_TUNED], EPOCHS),
    ):
        results = compare(corpus, archs, epochs=epochs, folds=FOLDS, people=people, calibrate=False)
        found |= results.models
    seconds = time.perf_counter() - started
    print(f"{seconds:.0f} s.", results.method, *results.warnings, file=sys.stderr)
    return found | results.baselines


def cells(measurement: Measurement) -> list[Cell]:
    return [f"{measurement.metrics['auc']}", measurement.metrics["macro_f1"].value]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of mood.jsonl and persuasion.jsonl")
    parser.add_argument("--people", type=int, help="another number of people from each corpus")
    options = parser.parse_args()
    corpora = Corpora(options.data)
    mood = measured(corpora.mood, options.people or MOOD_PEOPLE)
    persuasion = measured(corpora.unseen_chats, options.people or CHAT_PEOPLE)
    header = ["Model", "Mood: AUC", "Macro-F1", "Persuasion: AUC", "Macro-F1"]
    print(
        Table.of(
            "", header, ([name, *cells(mood[name]), *cells(persuasion[name])] for name in mood)
        ).markdown()
    )


if __name__ == "__main__":
    main()
