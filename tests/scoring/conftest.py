import sys
from functools import cache
from pathlib import Path

import pytest

import heedful
import heedful_zoo

sys.path.insert(0, str(Path(__file__).parent))

_scorer = cache(heedful.Scorer)


@pytest.fixture(params=heedful_zoo.names())
def zoo_scorer(request):
    return _scorer(request.param)


@pytest.fixture
def folder(tmp_path):
    """A whole copy of the default bundle."""
    heedful_zoo.load("default").save(tmp_path / "bundle")
    return tmp_path / "bundle"
