"""The zoo's torch networks against their exported forms, at a toy size."""

import random

import numpy as np
import pytest
import torch

from heedful_export.zoo.scout_training import ScoutNet
from heedful_export.zoo.student import Shape, Student
from heedful_export.zoo.student_export import export_student
from heedful_runtime.bundle import Parts
from heedful_runtime.encoder import Encoder, Reading
from heedful_runtime.graph_runner import GraphRunner
from heedful_runtime.manifest import EncoderSpec
from heedful_runtime.scout import Scout
from heedful_runtime.tokens import TokenTable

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


def test_the_scout_gives_torchs_log_odds_whatever_its_neighbours():
    torch.manual_seed(0)
    net, parts = ScoutNet(TABLE).eval(), Parts()
    weights, mixer = net.exported(parts)
    scout = Scout(None, parts.arrays(weights), GraphRunner(parts[mixer]))
    together = scout.judge(READINGS)
    np.testing.assert_allclose(together, net(READINGS).detach(), atol=3e-3)
    np.testing.assert_allclose(together, np.concatenate([scout.judge([one]) for one in READINGS]), atol=1e-6)


def test_four_bit_codes_unpack_high_half_first():
    codes, levels = np.array([[0x0F, 0x21]], np.uint8), np.arange(16, dtype=np.float32)
    table = TokenTable({"codes": codes, "levels": levels, "scales": np.array([2], np.float32)})
    assert table([0]).tolist() == [[0, 30, 4, 2]]
