import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.skipif(sys.platform != "linux", reason="needs a working memory cap")
@pytest.mark.parametrize("target", ["tables", "models"])
def test_a_damaged_file_gives_a_result_or_our_own_error(target):
    # Every thread reserves memory, so the cap would otherwise depend on the number of cores.
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "2")
    finished = subprocess.run(
        [sys.executable, "-m", "tests.data.fuzzing", target, "250"],
        cwd=Path(__file__).parents[2],
        env=os.environ | threads,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr[-5000:]
