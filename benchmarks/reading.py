"""How long reading takes beside scoring, and how soon input past the limits is refused.

Run from the project's root: python benchmarks/reading.py [--repeats N] [--model NAME]
It needs the linguistics extra.
"""

import argparse
import csv
import io
import json
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import heedful
from heedful.reading import as_transcript, limits

SAMPLES = Path(__file__).parents[1] / "tests" / "fixtures" / "formats"
TURNS = json.loads((SAMPLES / "expected.json").read_bytes())["turns"]


def fastest_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times[1:])


def lengthened(copies: int) -> dict[str, bytes]:
    """The sample interview, which has 299 words, so many times over."""
    table = io.StringIO()
    csv.writer(table).writerows([("speaker", "text"), *(turn.values() for turn in TURNS * copies)])
    files = {
        "corpus.jsonl": json.dumps({"id": "a", "turns": TURNS * copies}).encode(),
        "table.csv": table.getvalue().encode(),
    }
    return files | {
        name: (SAMPLES / name).read_bytes() * copies
        for name in ("plain.txt", "otter.txt", "zoom.txt", "zoom.vtt", "subtitles.srt")
    }


def past_the_limits() -> Iterator[tuple[str, bytes]]:
    yield "words in text", b"Participant: I walk to the shops.\n" * (limits.MAX_WORDS // 4)
    yield "words in a table", b"speaker,text\n" + b"Participant,I walk to the shops.\n" * limits.MAX_WORDS
    yield "bytes", b"a" * (limits.MAX_BYTES + 1)
    yield "nesting", b"[" * 100_000
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as document:
        document.writestr("word/document.xml", b" " * (limits.MAX_BYTES + 1))
    yield "unpacked .docx", archive.getvalue()


def refuse(path: Path) -> None:
    with suppress(heedful.HeedfulError):
        heedful.read(path)
        raise SystemExit(f"{path.name} was not refused")


def compare(name: str, read: Callable[[], heedful.Transcript], scorer: heedful.Scorer, repeats: int) -> None:
    reading, scoring = fastest_ms(read, repeats), fastest_ms(partial(scorer.score, read()), repeats)
    print(f"{name:44}{reading:10.2f}{scoring:10.2f}{reading / scoring:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    scorer, repeats = heedful.Scorer(arguments.model), arguments.repeats

    print(f"{'':44}{'read ms':>10}{'score ms':>10}{'ratio':>8}")
    for path in sorted(SAMPLES.iterdir()):
        if path.name not in ("README.md", "long_table.csv"):
            compare(
                f"299 words, {path.name}", partial(heedful.read, path, single_speaker=True), scorer, repeats
            )
    compare("1,495 words, a list", partial(as_transcript, TURNS * 5), scorer, repeats)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "interview"
        for copies, runs in ((5, repeats), (134, 1)):
            for name, content in lengthened(copies).items():
                path.write_bytes(content)
                compare(f"{299 * copies:,} words, {name}", partial(heedful.read, path), scorer, runs)

        print(f"\n{'Past the limit on':44}{'ms':>10}{'peak MB':>10}")
        for name, content in past_the_limits():
            path.write_bytes(content)
            milliseconds = fastest_ms(partial(refuse, path), 1)
            tracemalloc.start()
            refuse(path)
            print(f"{name:44}{milliseconds:10.0f}{tracemalloc.get_traced_memory()[1] / 1e6:10.0f}")
            tracemalloc.stop()


if __name__ == "__main__":
    main()
