"""Word vectors: distilled from a sentence encoder, or read from a GloVe or word2vec text file."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from heedful_export.progress import progress
from heedful_export.torch_setup import device
from heedful_runtime.encoder import Reading
from heedful_runtime.errors import InputError
from heedful_runtime.graph_runner import Floats
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.parts import Parts
from heedful_runtime.words import WORD

if TYPE_CHECKING:
    from heedful_export.encoders.transformer import Transformer

_UNKNOWN = "[UNK]"
_CLITIC = re.compile(r"(n't|'\w+)$")
_DISTILLED_TOGETHER = 256
_LARGEST = float(np.finfo(np.float16).max)


def distilled(transformer: "Transformer", parts: Parts) -> EncoderSpec:
    """Each token's vector is the encoder's for that token alone, less the mean of all."""
    transformer.to(device())
    batches = torch.arange(len(transformer.table)).split(_DISTILLED_TOGETHER)  # type: ignore[no-untyped-call]
    with torch.no_grad():
        rows = torch.cat(
            [
                transformer([Reading([], [token]) for token in tokens.tolist()]).cpu()
                for tokens in progress(batches, description="Distilling")
            ]
        )
    table = parts.add_arrays("table", {"rows": (rows - rows.mean(0)).half().numpy()})
    return EncoderSpec(tokenizer=transformer.vocabulary(parts).tokenizer, table=table)


def from_text_file(path: Path, vocabulary: Collection[str], whole: bool, parts: Parts) -> EncoderSpec:
    """Keep the words of `vocabulary` or, with `whole`, all the file's. Any other word is a zero vector."""
    pieces = {word: [piece for piece in _CLITIC.split(word) if piece] for word in vocabulary}
    wanted = {*vocabulary, *(piece for split in pieces.values() for piece in split)}
    found = _read(path, None if whole else wanted)
    kept = found.copy() if whole else {word: found[word] for word in vocabulary if word in found}
    for word, split in pieces.items():  # GloVe has "do" and "n't", but no "don't"
        if word not in found and all(piece in found for piece in split):
            kept[word] = np.mean([found[piece] for piece in split], axis=0)
    if not kept:
        raise InputError(f"{path} has none of the corpus's common words. Use vectors of its language.")
    words = sorted(kept)
    rows = np.stack([np.zeros_like(kept[words[0]]), *(kept[word] for word in words)], dtype=np.float16)
    tokenizer = {
        "version": "1.0",
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {
            "type": "WordLevel",
            "vocab": {word: index for index, word in enumerate([_UNKNOWN, *words])},
            "unk_token": _UNKNOWN,
        },
    }
    return EncoderSpec(
        tokenizer=parts.add("tokenizer.json", json.dumps(tokenizer).encode()),
        table=parts.add_arrays("table", {"rows": rows}),
    )


def _read(path: Path, wanted: Collection[str] | None) -> dict[str, Floats]:
    """By lower-case word. The file's lower-case spelling wins, else its first."""
    found: dict[str, Floats] = {}
    width = 0
    for number, word, numbers in _lines(path):
        key = word.lower()
        is_wanted = bool(WORD.fullmatch(key)) if wanted is None else key in wanted
        if width and not (is_wanted and (key == word or key not in found)):
            continue
        cells = numbers.split()
        width = width or len(cells)
        if len(cells) > width and not _is_number(cells[0]):
            continue  # a phrase with spaces in it
        vector = np.array(cells, np.float32) if cells and all(map(_is_number, cells)) else None
        if vector is None or len(vector) != width:
            raise InputError(
                f"Line {number} of {path} is not a word and its vector. Give GloVe's or word2vec's text "
                "format, unpacked, with the same count of numbers on every line."
            )
        if is_wanted:
            found[key] = vector
    return found


def _is_number(cell: str) -> bool:
    try:
        return abs(float(cell)) < _LARGEST
    except ValueError:
        return False


def _lines(path: Path) -> Iterator[tuple[int, str, str]]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                is_header = number == 1 and re.fullmatch(r"\d+ \d+\s*", line)  # word2vec's count and width
                if line.strip() and not is_header:
                    word, _, numbers = line.replace("\t", " ", 1).partition(" ")
                    yield number, word, numbers
    except OSError as error:
        raise InputError(f"Cannot read the word vectors {path}: {error.strerror}.") from None
