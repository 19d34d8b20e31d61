"""The cache of compiled code, in a small copy of the package and real processes."""

import os
import shutil
import subprocess
import sys

import pytest

from occ_core.numerics import jit

pytestmark = pytest.mark.slow

KERNEL = "from occ_core.numerics.jit import compiled\n{}\n@compiled\ndef {}():\n    return {}\n"
RUN = "from occ_core.caller import outer; print(outer(), len(outer.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "occ_core"
    (folder / "numerics").mkdir(parents=True)
    (folder / "__init__.py").touch()
    shutil.copy(jit.__file__, folder / "numerics")
    (folder / "called.py").write_text(KERNEL.format("", "inner", 1))
    caller = KERNEL.format("from occ_core.called import inner", "outer", "inner()")
    (folder / "caller.py").write_text(caller)
    return folder


def value_and_cache_hits(package, **variables):
    command, env = [sys.executable, "-B", "-c", RUN], os.environ | variables
    return subprocess.check_output(command, cwd=package.parent, env=env, text=True).split()


def test_a_caller_is_compiled_again_when_a_kernel_in_another_file_changes(package):
    assert value_and_cache_hits(package) == ["1", "0"]
    (package / "page.py").write_text("# No kernel is in here.")
    assert value_and_cache_hits(package) == ["1", "1"]
    (package / "called.py").write_text(KERNEL.format("", "inner", 2))
    assert value_and_cache_hits(package) == ["2", "0"]


def test_kernels_run_where_no_folder_can_be_written(package):
    # Permissions do not hold for root, but nobody can make a folder inside a file.
    (file := package / "__pycache__").touch()
    places = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(file))
    assert value_and_cache_hits(package, **places) == ["1", "0"]
