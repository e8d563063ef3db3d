"""What `--encoder` can name: the bundled encoder, a Hugging Face one, or word vectors."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from heedful_export.encoders.word_vectors import distilled, from_text_file
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.parts import Parts

BUNDLED = "permissive"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
_WORDS = "words"
_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".zip")


@dataclass(frozen=True)
class Choice:
    """With `words_only`, a sentence encoder gives up its layers and becomes word vectors."""

    kind: Literal["bundled", "hugging face", "file"]
    source: str = BUNDLED
    words_only: bool = False

    @classmethod
    def named(cls, name: str) -> "Choice":
        source = BUNDLED if name == _WORDS else name.removeprefix(f"{_WORDS}:")
        if source == BUNDLED:
            return cls("bundled", words_only=source != name)
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises for an unknown user)
        if path.is_file():
            return cls("file", str(path), words_only=True)
        if path.is_dir():
            return cls("hugging face", str(path), source != name)
        if not source or path.suffix in _FILE_SUFFIXES or path.is_absolute() or source.startswith((".", "~")):
            raise InputError(f"The encoder {source} does not exist. Check its path.")
        return cls(
            "hugging face", source if "/" in source else f"sentence-transformers/{source}", source != name
        )

    def __str__(self) -> str:
        """For a card: no folder of the training machine."""
        path = Path(self.source)
        name = path.resolve().name if self.kind != "bundled" and path.exists() else self.source
        return f"{_WORDS}:{name}" if self.words_only and self.kind != "file" else name


def with_encoder(
    base: Bundle, choice: Choice, vocabulary: Collection[str] = (), whole: bool = False
) -> Bundle:
    """A copy of `base` that reads with the chosen encoder. The last two arguments are for a file."""
    parts = Parts(base.parts)
    if choice.kind == "bundled":
        spec = base.manifest.encoder
        spec = spec.model_copy(update={"layers": None, "context": False}) if choice.words_only else spec
    elif choice.kind == "file":
        spec = from_text_file(Path(choice.source), vocabulary, whole, parts)
    else:
        from heedful_export.encoders.transformer import Transformer  # transformers takes seconds to import

        transformer = Transformer(choice.source)
        spec = distilled(transformer, parts) if choice.words_only else transformer.exported(parts)
    relevance = base.manifest.relevance
    if relevance and spec != base.manifest.encoder:
        relevance = relevance.model_copy(update={"readout": None})  # it reads the bundled encoder's vectors
    return Bundle(base.manifest.changed(encoder=spec, relevance=relevance), parts)
