"""Text to token ids, and ids to word vectors."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heedful_runtime.graph_runner import Floats

Ids = list[int]


class Tokenizer:
    """Hides the difference between tokenizers 1.x and 0.23. The file must not pad or truncate.

    With `plain`, it is only for text in plain spelling, and skips the search for control characters.
    """

    def __init__(self, definition: bytes, plain: bool = False) -> None:
        import tokenizers

        tokenizer: Any = tokenizers.Tokenizer.from_str(definition.decode())
        if plain and isinstance(tokenizer.normalizer, tokenizers.normalizers.BertNormalizer):
            tokenizer.normalizer.clean_text = False
        self._is_old = is_old = not hasattr(tokenizer, "compile")
        self._encode = (tokenizer if is_old else tokenizer.compile()).encode
        # 0.23 is ten times slower, so it is spared the words that are one token of a BERT vocabulary.
        is_bert = is_old and isinstance(tokenizer.pre_tokenizer, tokenizers.pre_tokenizers.BertPreTokenizer)
        self._whole_words = _whole_words(tokenizer.get_vocab()) if is_bert else None

    def __call__(self, text: str) -> Ids:
        # Not the batch call, which starts threads of its own.
        if self._whole_words is None:
            ids: Ids = self._encode(text, add_special_tokens=False).ids
            return ids
        ids = []
        for word in text.split(" "):
            if whole := self._whole_words.get(word):
                ids.append(whole)
            elif word:
                ids += self._encode(word, add_special_tokens=False).ids
        return ids

    def array(self, text: str) -> NDArray[Any]:
        if self._is_old:
            return np.array(self(text), np.int64)
        return np.from_dlpack(self._encode(text, add_special_tokens=False).ids_dlpack)


def _whole_words(vocabulary: dict[str, int]) -> dict[str, int]:
    return {
        word: id
        for word, id in vocabulary.items()
        if (word.isascii() and word.isalpha() and word.islower()) or word == "."
    }


class TokenTable:
    """A vector for each token: `rows` as they are, or 4-bit `codes` into `levels`, times `scales`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        if "codes" in arrays:
            byte = np.arange(256)
            self._pairs = arrays["levels"][np.stack([byte >> 4, byte & 15], axis=1)]
        self.size = len(arrays["codes" if "codes" in arrays else "rows"])
        self.width = self([0]).shape[1]

    def __call__(self, ids: Sequence[int] | NDArray[Any]) -> Floats:
        """[tokens, width]"""
        if "codes" not in self._arrays:
            return self._arrays["rows"].take(ids, axis=0).astype(np.float32)
        vectors: Floats = self._pairs.take(self._arrays["codes"].take(ids, axis=0), axis=0)
        vectors = vectors.reshape(len(ids), -1)
        vectors *= self._arrays["scales"].take(ids)[:, None]
        return vectors

    def means(self, texts: Sequence[Ids]) -> Floats:
        """[texts, width]: each text's mean word vector; zeros for an empty one."""
        means = np.zeros((len(texts), self.width), np.float32)
        for mean, ids in zip(means, texts, strict=True):
            if ids:
                np.divide(self(ids).sum(axis=0), len(ids), out=mean)
        return means


def flatten(texts: Sequence[Ids]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All ids in one array, and each text's length."""
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    return np.fromiter(chain.from_iterable(texts), np.intp), lengths
