import pytest

from heedful_export.training import Cache


def pytest_configure(config):
    config.addinivalue_line("markers", "pretrained: downloads real encoders; run with -m pretrained")


def pytest_runtest_setup(item):
    if item.get_closest_marker("pretrained") and item.config.getoption("markexpr") != "pretrained":
        pytest.skip("run with -m pretrained")


@pytest.fixture(scope="session")
def cache():
    return Cache()
