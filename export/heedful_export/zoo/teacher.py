"""Sentence vectors from large pretrained encoders, cached on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from heedful_runtime.graph_runner import Floats

MPNET = "sentence-transformers/all-mpnet-base-v2"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-base-v2"
_PREFIXES = {MPNET: "", E5: "query: "}
_BATCH = 32


class Teachers:
    """mpnet and E5 side by side, each centred and scaled on `sample`. E5 is the better judge of feeling."""

    size = 2 * 768

    def __init__(self, cache: Path, sample: Sequence[str]) -> None:
        self._encoders = {name: Pretrained(cache, name) for name in _PREFIXES}
        vectors = self._raw(sample)
        self._centre = vectors.mean(axis=0)
        self._spread = np.sqrt(vectors.var(axis=0).sum(axis=1, keepdims=True) * len(_PREFIXES))

    def __call__(self, texts: Sequence[str]) -> Floats:
        vectors: Floats = (self._raw(texts) - self._centre) / self._spread
        return vectors.reshape(len(texts), self.size)

    def _raw(self, texts: Sequence[str]) -> Floats:
        return np.stack(
            [embed([_PREFIXES[name] + text for text in texts]) for name, embed in self._encoders.items()],
            axis=1,
        )


class Pretrained:
    def __init__(self, cache: Path, name: str) -> None:
        self._name = name
        self._folder = cache / name.replace("/", "--")
        self._known: dict[str, Floats] = {}
        for path in self._folder.glob("*.npz"):
            stored = np.load(path)
            self._known.update(zip(stored["keys"].tolist(), stored["vectors"], strict=True))

    def __call__(self, texts: Sequence[str]) -> Floats:
        """[texts, size], of unit length."""
        if missing := sorted(
            {text for text in texts if _key(text) not in self._known}, key=lambda t: (len(t), t)
        ):
            keys, vectors = [_key(text) for text in missing], self._embed(missing)
            self._known.update(zip(keys, vectors, strict=True))
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = self._folder / f"{_key(''.join(keys))}.draft"
            with draft.open("wb") as file:
                np.savez(file, keys=keys, vectors=vectors)
            draft.replace(draft.with_suffix(".npz"))
        return np.stack([self._known[_key(text)] for text in texts])

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> Floats:
        tokenizer = AutoTokenizer.from_pretrained(self._name)
        model = AutoModel.from_pretrained(self._name).eval()
        vectors = []
        with torch.autocast("cpu", torch.bfloat16):
            for start in tqdm(range(0, len(texts), _BATCH), desc="teacher", disable=None):
                batch = tokenizer(
                    texts[start : start + _BATCH], padding=True, truncation=True, return_tensors="pt"
                )
                vectors.append((model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(vectors).float()).numpy()


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
