"""Compiled code is kept wherever there is room, and a run never stops for want of it."""

import os
import subprocess
import sys

import pytest

LOOPS = """
import resource, sys
from biasengine.retrieval import compiled
if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
@compiled
def twice(x):
    return 2 * x
print(twice(21))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "loops.py").write_text(LOOPS)
    (tmp_path / "temporary").mkdir()
    # No folder can be made where a file is, whoever runs the test.
    (tmp_path / "__pycache__").touch()

    def notices(home, *arguments):
        folders = {
            "HOME": tmp_path / home,
            "XDG_CACHE_HOME": tmp_path / home,
            "TMPDIR": tmp_path / "temporary",
        }
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "loops.py", *arguments],
            env={**os.environ, **folders, "NUMBA_CACHE_DIR": ""},
            capture_output=True,
            text=True,
        )
        assert done.stdout == "42\n"
        return done.stderr

    return notices


def test_without_a_writable_package_or_home_it_compiles_once(run):
    assert "compiling" in run("__pycache__")
    assert run("__pycache__") == ""


def test_a_full_disk_stops_no_run_and_what_it_holds_is_used(run):
    assert "NUMBA_CACHE_DIR" in run("home", "full")
    assert "compiling" in run("home")
    assert run("home", "full") == ""
