"""Train a model on your own labelled interviews, then score with it. Needs the `export` extra.

python examples/train_your_own.py corpus.jsonl my-model

Each line of the corpus is {"id": ..., "phq": ..., "turns": [{"role": ..., "text": ...}, ...]}.
"""

import sys
from pathlib import Path

import heedful
from heedful_export.training import train


def main(corpus: str, out: str) -> None:
    # The relevance pass keeps small talk from diluting the answers that matter.
    trained = train(corpus, "response-only", out, relevance=True, progress=True)
    for warning in trained.warnings:
        print("Warning:", warning)
    print("Read its held-out accuracy before you use it:", Path(out, "card.md"))

    # The folder is whole: copy it to a device that has the plain install.
    result = heedful.Scorer(out).score(Path(__file__).with_name("interview.txt"))
    print("The example interview:", result.outcome, result.probability)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
