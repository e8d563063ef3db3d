"""The zoo's torch networks against their exported forms, at a toy size."""

import json
import random

import numpy as np
import pytest
import torch

from heedful_export.zoo.narrowing import narrowed
from heedful_export.zoo.scout_training import ScoutNet
from heedful_export.zoo.student import Shape, Student
from heedful_export.zoo.student_export import export_student
from heedful_runtime.encoder import Encoder, Reading
from heedful_runtime.graph_runner import GraphRunner
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.parts import Parts
from heedful_runtime.scout import Scout
from heedful_runtime.token_row import TokenRow
from heedful_runtime.tokens import Tokenizer, TokenTable

TABLE = TokenTable({"rows": np.random.default_rng(0).normal(size=(120, 48)).astype(np.float32)})
SPEC = EncoderSpec.model_construct(layers="toy")
_rng = random.Random(0)
READINGS = [
    Reading(_rng.choices(range(1, 100), k=asked), _rng.choices(range(1, 100), k=answered))
    for asked in (0, 1, 30)
    for answered in (0, 1, 7, 60)
]


@pytest.mark.parametrize(("sample", "tolerance"), [(None, 1e-5), (READINGS, 0.03)])
def test_the_students_graph_gives_torchs_vectors(sample, tolerance):
    torch.manual_seed(0)
    student = Student(SPEC, TABLE, [Shape(12, 64), Shape(4, 32)])
    torch.nn.init.normal_(student.positions)
    torch.nn.init.normal_(student.question_mark)
    encoder = Encoder(SPEC, None, TABLE, GraphRunner(export_student(student, sample)))
    np.testing.assert_allclose(encoder.embed(READINGS), student.embed(READINGS), atol=tolerance)


def test_narrowing_drops_the_heads_and_units_that_do_nothing():
    torch.manual_seed(0)
    student = Student(SPEC, TABLE, [Shape(12, 64)])
    with torch.no_grad():
        student.layers[0].mix.weight[:, :32] = 0
        student.layers[0].contract.weight[:, :48] = 0
    narrow = narrowed(student, [Shape(4, 16)], READINGS * 50)
    assert (narrow.layers[0].query.out_features, narrow.layers[0].expand.out_features) == (16, 16)
    np.testing.assert_allclose(narrow.embed(READINGS), student.embed(READINGS), atol=0.01)


def test_the_scout_gives_torchs_log_odds_whatever_its_neighbours():
    torch.manual_seed(0)
    net, parts = ScoutNet(TABLE).eval(), Parts()
    weights, mixer = net.exported(parts)
    scout = Scout(None, parts.arrays(weights), GraphRunner(parts[mixer]))
    vocabulary = {".": 100} | {str(id): id for id in range(100)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "0"}
    definition = {"version": "1.0", "pre_tokenizer": {"type": "WhitespaceSplit"}, "model": model}
    tokenize = Tokenizer(json.dumps(definition).encode())
    texts = [tuple(" ".join(map(str, ids)) for ids in reading) for reading in READINGS]
    together = scout.judge(TokenRow(texts, tokenize))
    np.testing.assert_allclose(together, net(TokenRow(texts, tokenize)).detach(), atol=2e-3)
    alone = [scout.judge(TokenRow([one], tokenize)) for one in texts]
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-6)


def test_four_bit_codes_unpack_high_half_first():
    codes, levels = np.array([[0x0F, 0x21]], np.uint8), np.arange(16, dtype=np.float32)
    table = TokenTable({"codes": codes, "levels": levels, "scales": np.array([2], np.float32)})
    assert table([0]).tolist() == [[0, 30, 4, 2]]
