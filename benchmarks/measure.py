"""Time and memory of a command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

# A child starts with its parent's peak memory, so a small process stands in between.
_LAUNCHER = """
import json, os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
said = child.stdout.read().decode(errors="replace")
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([status, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, said]))
"""
BIASENGINE = (sys.executable, "-c", "from biasengine.cli.main import main; main()")


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float
    megabytes: float
    said: str


def run(*command: object, **variables: str) -> Run:
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "", **variables}
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    status, *measured = json.loads(subprocess.check_output(launcher, env=environment))
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{measured[-1]}")
    return Run(*measured)


def median_run(*command: object, times: int = 3) -> Run:
    return sorted((run(*command) for _ in range(times)), key=lambda done: done.seconds)[times // 2]
