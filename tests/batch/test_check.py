import sys

import pytest

from heedful.check import peak_memory_mb


@pytest.mark.skipif(sys.platform != "linux", reason="Linux counts in units of 1,024 bytes")
def test_peak_memory_is_in_megabytes():
    import resource

    kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    assert peak_memory_mb() == pytest.approx(kibibytes * 1024 / 1e6, rel=0.005)
