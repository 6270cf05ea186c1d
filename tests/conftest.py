"""Fixtures for the whole suite."""

import contextlib
import io
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from biasengine.cli.main import run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder with the corpora and their scorer, which are no part of the project."""
    folder = Path(os.environ.get("BIASENGINE_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "corpora").is_dir():
        pytest.skip("the corpora are absent; set BIASENGINE_SHARED to the folder that holds corpora/")
    return folder


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process and in an empty folder. It must exit with `code`."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, code=0, stdin=""):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2))
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run([str(argument) for argument in arguments])
        outcome = Outcome(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
        assert outcome.code == code, outcome.err
        return outcome

    return invoke


@pytest.fixture
def examples(tmp_path):
    """Copies the example cases into the folder where `cli` runs."""
    for name in ("who.yaml", "plurals.csv"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    return tmp_path
