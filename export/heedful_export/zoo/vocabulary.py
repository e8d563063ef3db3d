"""The tokenizer and the frozen token table that every zoo model shares. Both come from MiniLM."""

import json

import numpy as np
from transformers import AutoModel, AutoTokenizer

from heedful_export.zoo.teacher import MINILM
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.parts import Parts

# The 16 levels that lose least on a normal distribution (Max 1960), from zero up.
_HALF_LEVELS = np.array([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733], np.float32)


def add_vocabulary(parts: Parts) -> EncoderSpec:
    """Store both, and describe the word-vector encoder that they make."""
    definition = json.loads(AutoTokenizer.from_pretrained(MINILM).backend_tokenizer.to_str())
    definition |= {"padding": None, "truncation": None}
    tokenizer = json.dumps(definition, separators=(",", ":"), ensure_ascii=False).encode()

    rows = AutoModel.from_pretrained(MINILM).get_input_embeddings().weight.detach().numpy()
    levels = np.concatenate([-_HALF_LEVELS[::-1], _HALF_LEVELS])
    codes = np.searchsorted((levels[1:] + levels[:-1]) / 2, rows / rows.std(axis=1, keepdims=True))
    scales = (rows * rows).sum(axis=1) / (rows * levels[codes]).sum(axis=1)
    table = {
        "codes": (codes[:, ::2] << 4 | codes[:, 1::2]).astype(np.uint8),
        "levels": levels,
        "scales": scales,
    }
    return EncoderSpec(
        tokenizer=parts.add("tokenizer.json", tokenizer), table=parts.add_arrays("table", table)
    )
