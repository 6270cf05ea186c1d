"""One process, two, and a real Dask scheduler on loopback must give the same output."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from biasengine.workers import pool as workers
from noisy import noisy_rows, write_csv

SENTENCES = Path(__file__).parents[3] / "examples" / "sentences.conllu"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PLUGIN = """
import itertools, os, pathlib, signal
from biasengine.plugin import Proposal, hookimpl, notice

calls = itertools.count(1)
with pathlib.Path(__file__).with_name("loads").open("a") as file:
    print(os.getpid(), file=file)

def witness(cases):
    pathlib.Path(__file__).with_name(f"worked-{os.getpid()}").touch()
    if next(calls) == int(os.environ.get("FATAL_CALL", 0)):
        os.kill(os.getpid(), signal.SIGKILL)
    notice("the witness was here")
    return Proposal(1, where=cases.select("a"))

def faulty(cases):
    if len(cases) < 20:
        raise KeyError("oops")
    return Proposal(2)

@hookimpl
def biasengine_weight_biases():
    return [witness, faulty]
"""
COMMON = ["t.csv", "--plugin", "mine.py", "--folds", 4, "--json"]
SEARCH = ["search", *COMMON, "-e", "witness*{2,9} + focus(b)*3? -> knn(k={1,5})"]
EVAL = ["eval", *COMMON, "-e", "witness*2", "-e", "gain_ratio", "--repeats", 2, "--sizes", 9, "--histogram"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_csv(tmp_path / "t.csv", noisy_rows(48, noise=0.2))
    (tmp_path / "mine.py").write_text(PLUGIN)


def strangers(tmp_path):
    """The other processes that have run the plugin's bias."""
    return {int(path.name.split("-")[1]) for path in tmp_path.glob("worked-*")} - {os.getpid()}


class TestProcesses:
    @pytest.fixture(autouse=True)
    def impatient(self, monkeypatch):
        monkeypatch.setattr(workers, "STARTUP_SECONDS", 0)

    @pytest.mark.parametrize("command", [SEARCH, EVAL])
    def test_two_jobs_give_what_one_does(self, cli, tmp_path, command):
        one = cli(*command, "--jobs", 1)
        assert not strangers(tmp_path)
        assert cli(*command, "--jobs", 2) == one
        assert strangers(tmp_path)

    def test_a_killed_process_is_a_plain_error(self, cli, monkeypatch):
        monkeypatch.setenv("FATAL_CALL", "3")
        assert "a worker process was killed" in cli(*SEARCH, "--jobs", 2, code=2).err

    def test_workers_end_with_their_parent_even_if_its_id_never_changes(self, tmp_path):
        # On Windows, `os.getppid` goes on giving the id of a dead parent.
        (tmp_path / "sitecustomize.py").write_text("import os\nos.getppid = lambda id=os.getppid(): id\n")
        script = (
            "import os\n"
            "from biasengine.workers.processes import Processes\n"
            "pool = Processes(None, 1, 1)\n"
            "print(pool._executor.submit(os.getpid).result(), flush=True)\n"
            "os._exit(0)\n"
        )
        # The worker shares the parent's output, so the pipe is read to its end only once both are gone.
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, timeout=120
        )
        assert done.stdout.strip().isdigit(), done.stderr


@contextlib.contextmanager
def running(program, *arguments, folder, **environment):
    command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *map(str, arguments)]
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with running("dask_scheduler", "--port", 0, "--scheduler-file", file, folder=folder) as process:
        while not (file.exists() and file.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"], process


@contextlib.contextmanager
def worker(address, name, folder, **environment):
    import distributed

    options = address, "--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", folder
    with (
        running("dask_worker", *options, folder=folder, **environment) as process,
        distributed.Client(address, set_as_default=False) as client,
    ):
        while name not in [found["name"] for found in client.scheduler_info()["workers"].values()]:
            assert process.poll() is None
            time.sleep(0.2)
        yield process


class TestCluster:
    @pytest.fixture(scope="class")
    @staticmethod
    def address(tmp_path_factory):
        pytest.importorskip("distributed")
        folder = tmp_path_factory.mktemp("cluster")
        with scheduler(folder) as (address, _), worker(address, "ann", folder), worker(address, "bo", folder):
            yield address

    @pytest.mark.parametrize("command", [SEARCH, EVAL])
    def test_a_cluster_gives_what_one_job_does(self, cli, tmp_path, address, command):
        assert cli(*command, "--cluster", address) == cli(*command, "--jobs", 1)
        # Each worker set itself up, from the data that it was sent, just once.
        loads = [int(pid) for pid in (tmp_path / "loads").read_text().split() if int(pid) != os.getpid()]
        assert sorted(loads) == sorted(strangers(tmp_path))
        assert len(loads) == 2

    def test_a_killed_run_leaves_no_cases_on_the_workers(self, address):
        import distributed

        def states(dask_worker):
            return sum(hasattr(plugin, "state") for plugin in dask_worker.plugins.values())

        script = (
            "import sys, biasengine\n"
            "from biasengine.workers import calls, cluster\n"
            "state = calls.WorkerState(dict, biasengine.Registry(), [])\n"
            f"held = cluster.Cluster({address!r}, state); print(flush=True); sys.stdin.read()"
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with distributed.Client(address, set_as_default=False) as client:
            with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
                process.stdout.readline()
                assert list(client.run(states).values()) == [1, 1]
                process.kill()
            deadline = time.monotonic() + 30
            while any(client.run(states).values()):
                assert time.monotonic() < deadline
                time.sleep(0.1)

    def test_predict(self, cli, tmp_path, address):
        cli("fit", "t.csv", "--plugin", "mine.py", "-e", "witness*2 -> knn(k=3)", "-o", "m")
        command = "predict", "m", "t.csv", "--proba", "--plugin", "mine.py"
        assert cli(*command, "--cluster", address) == cli(*command)
        assert strangers(tmp_path)

    def test_a_tagger_keeps_its_sentences_whole(self, cli, address):
        cli("fit", SENTENCES, "--task", "pos", "-e", 'keep("prev*-tag", shape)', "-o", "m")
        command = "predict", "m", SENTENCES, "--json"
        assert cli(*command, "--cluster", address) == cli(*command)

    def test_a_job_that_fails_names_the_plugin(self, cli, address):
        err = cli("eval", *COMMON, "-e", "faulty", "--cluster", address, code=2).err
        assert "`faulty` of mine failed: KeyError" in err
        assert "Traceback" not in err

    def test_a_worker_that_lacks_a_plugin_is_named(self, cli, tmp_path, monkeypatch, address):
        (info := tmp_path / "site" / "here_only-1.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: here-only\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[biasengine]\nit = here_only\n")
        (info.parent / "here_only.py").write_text(PLUGIN)
        monkeypatch.syspath_prepend(info.parent)
        err = cli("eval", "t.csv", "-e", "witness", "--cluster", address, code=2).err
        assert "on the worker ann (" in err or "on the worker bo (" in err
        assert "the plugin here-only is missing" in err
        cli("eval", "t.csv", "-e", "base", "--cluster", address)

    def test_a_worker_killed_midway_changes_nothing(self, cli, tmp_path, address):
        with worker(address, "doomed", tmp_path, FATAL_CALL="4") as doomed:
            assert cli(*SEARCH, "--cluster", address) == cli(*SEARCH, "--jobs", 1)
            assert doomed.poll() == -signal.SIGKILL

    def test_no_scheduler_and_no_worker_are_plain_errors(self, cli, tmp_path, monkeypatch):
        pytest.importorskip("distributed")
        monkeypatch.setattr("biasengine.workers.cluster.WORKERLESS_SECONDS", 0)
        with scheduler(tmp_path) as (address, _):
            assert "has no worker" in cli(*EVAL, "--cluster", address, code=2).err
        monkeypatch.setattr("biasengine.workers.cluster.CONNECT_SECONDS", 0.3)
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
            assert "no Dask scheduler answers" in cli(*EVAL, "--cluster", address, code=2).err

    @pytest.mark.parametrize(
        "address", ["", "127.0.0.1", "127.0.0.1:port", "127.0.0.1:99999", "foo://127.0.0.1:1"]
    )
    def test_a_malformed_address_is_refused(self, cli, address):
        pytest.importorskip("distributed")
        assert "needs an address" in cli(*EVAL, "--cluster", address, code=2).err
