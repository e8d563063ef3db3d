"""A Hugging Face sentence encoder, in torch and as a bundle's tokenizer, token table and layers."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer
from transformers.utils import cached_file

from heedful_export.onnx_export import to_onnx
from heedful_runtime.encoder import Encoder, Reading, framed
from heedful_runtime.errors import InputError, ModelError
from heedful_runtime.graph_runner import GraphRunner
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.parts import Parts
from heedful_runtime.tokens import Tokenizer, TokenTable

_MOST_TOKENS = 512
_TOLERANCE = 1e-3
_POOLINGS = {"mean": "mean", "mean_tokens": "mean", "cls": "first", "cls_token": "first"}


class Transformer(nn.Module):
    """A BERT-like encoder, pooled as its sentence-transformers files say, else by the mean.

    Its token table is frozen, and rounded as the bundle stores it.
    """

    table: Tensor

    def __init__(self, source: str) -> None:
        super().__init__()
        try:
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(
                source, attn_implementation="eager", trust_remote_code=False
            )
            self._pooling, self._normalise = _pooling_of(source)
        except Exception as error:  # each format of weights and tokenizer has errors of its own
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"Cannot load the encoder {source}. Give a full Hugging Face name, a model's folder, a file "
                f"of word vectors, 'permissive' or 'words'. The cause: {cause}"
            ) from None
        frame, config = tokenizer("")["input_ids"], self.model.config
        if len(frame) != 2 or config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(f"{source} is not a BERT-like encoder with a tokenizer.json. Choose another.")
        self._has_segments = getattr(config, "type_vocab_size", 0) > 1
        self.register_buffer("table", self.model.float().get_input_embeddings().weight.detach().half(), False)
        self.model.get_input_embeddings().requires_grad_(False)
        definition = json.loads(tokenizer.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
        self._parts = Parts()
        self.spec = EncoderSpec(
            tokenizer=self._parts.add(
                "tokenizer.json", json.dumps(definition, separators=(",", ":")).encode()
            ),
            table=self._parts.add_arrays("table", {"rows": self.table.numpy()}),
            start_id=frame[0],
            end_id=frame[1],
            # Some models count positions from 2, so that 514 of them hold 512 tokens.
            max_tokens=min(config.max_position_embeddings // 8 * 8, tokenizer.model_max_length, _MOST_TOKENS),
            verbatim=True,
            prompts_through_layers=True,
        )
        self.eval()

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """[readings, size]"""
        texts, asked = zip(*(framed(reading, self.spec) for reading in readings), strict=True)
        place = self.table.device
        ids = pad_sequence([torch.tensor(text[: self.spec.max_tokens]) for text in texts], True, -1).to(place)
        return self.vectors(self.table[ids].float(), ids >= 0, torch.tensor(asked, device=place))

    def vectors(self, tokens: Tensor, present: Tensor | None, asked: Tensor) -> Tensor:
        """tokens [batch, length, width]; present [batch, length]; asked [batch], as in `Encoder`."""
        answer = torch.arange(tokens.shape[1], device=tokens.device) >= asked[:, None]
        segments = {"token_type_ids": (answer & (asked[:, None] > 0)).long()} if self._has_segments else {}
        states = self.model(inputs_embeds=tokens, attention_mask=present, **segments).last_hidden_state
        pooled = (answer if present is None else answer & present).float()[..., None]
        vectors = states[:, 0] if self._pooling == "first" else (states * pooled).sum(1) / pooled.sum(1)
        return functional.normalize(vectors) if self._normalise else cast(Tensor, vectors)

    def layer_groups(self) -> list[list[nn.Parameter]]:
        """From the lowest to the highest. The lowest holds whatever is outside the layers."""
        depth = self.model.config.num_hidden_layers
        stacks = (m for m in self.model.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
        layers = [list(layer.parameters()) for layer in next(stacks, nn.ModuleList())]
        taken = {p for layer in layers for p in layer} | {self.model.get_input_embeddings().weight}
        return [[p for p in self.model.parameters() if p not in taken], *layers]

    def vocabulary(self, parts: Parts) -> EncoderSpec:
        """Store the tokenizer and the token table."""
        parts.update(self._parts)
        return self.spec

    def exported(self, parts: Parts) -> EncoderSpec:
        """Store the whole encoder, once the runtime is seen to give torch's vectors with it."""
        example = {"tokens": self.cpu().table[:7].float(), "asked": torch.tensor([3])}
        layers = to_onnx(_Layers(self), example, {"tokens": 1}, ["vector"])
        spec = self.vocabulary(parts).model_copy(update={"layers": parts.add("layers.onnx", layers)})
        table = TokenTable(parts.arrays(spec.table))
        runtime = Encoder(spec, Tokenizer(parts[spec.tokenizer]), table, GraphRunner(layers))
        ids = np.random.default_rng(0).integers(table.size, size=min(40, spec.max_tokens - 3)).tolist()
        readings = [Reading([], ids[:1]), Reading([], ids), Reading(ids[:4], ids[4:9])]
        with torch.no_grad():
            wanted = self(readings).numpy()
        if not np.abs(runtime.embed(readings) - wanted).max() <= _TOLERANCE * np.abs(wanted).max():
            raise ModelError("This encoder gives other vectors in ONNX than in torch. Choose another.")
        return spec


class _Layers(nn.Module):
    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, tokens: Tensor, asked: Tensor) -> Tensor:
        return self.transformer.vectors(tokens[None], None, asked)[0]


def _pooling_of(source: str) -> tuple[str, bool]:
    """The pooling, and whether vectors are brought to length one."""

    def read(name: str) -> Any:
        try:
            return json.loads(Path(cached_file(source, name)).read_bytes())
        except OSError:
            return {}

    modules = {module["type"].rpartition(".")[2]: module["path"] for module in read("modules.json")}
    if "Pooling" not in modules:
        return "mean", False
    config = read(f"{modules['Pooling']}/config.json")
    modes = [
        key.removeprefix("pooling_mode_") for key in config if key.startswith("pooling_mode_") and config[key]
    ]
    mode = str(config.get("pooling_mode") or "+".join(modes))
    if mode not in _POOLINGS or modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError("only mean or CLS pooling, with no dense layer after it, is supported.")
    return _POOLINGS[mode], "Normalize" in modules
