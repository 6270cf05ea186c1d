"""The paper's grid of 42 plans on the cases of "who", nested estimate included, as a user runs it.

    python benchmarks/search_grid.py CORPORA

CORPORA holds ewt/ and gum/. The peer is `eval` of the same 42 plans, which scores a tenth as many folds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

GRID = (
    "{recency, r2l, subject*{2,5,7,10}?, uniform | memory({5..9}),"
    " r2l | recency | subject*{2,5,7,10}? | memory({5..9})?}"
)


def timed(title: str, *arguments: object) -> tuple[Any, float]:
    began, before = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "biasengine", *map(str, arguments), "--json"]
    found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    seconds = time.perf_counter() - began
    print(f"{title:34} {seconds:5.1f} s, {sum(os.times()[2:4]) - before:5.1f} s of CPU", flush=True)
    return found, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    treebanks = sorted([*corpora.glob("ewt/*.conllu"), *corpora.glob("gum/*.conllu")])
    with tempfile.TemporaryDirectory() as scratch:
        cases = Path(scratch, "who.yaml")
        extract = ["cases", *treebanks, "--task", "relpron", "--words", "who", "-o", cases]
        subprocess.run([sys.executable, "-m", "biasengine", *map(str, extract)], check=True)
        searching = "search", cases, "-e", GRID, "--top", 42
        timed("warming up", "search", cases, "-e", "r2l?", "--no-nested")
        found, seconds = timed("search", *searching)
        timed("search --jobs 1", *searching, "--jobs", 1)
        plans = [word for result in found["results"] for word in ("-e", result["expression"])]
        _, peer = timed("eval of the same plans", "eval", cases, *plans)
    print(f"the nested search takes {seconds / peer:.1f} times as long as eval")
    print(
        f"{found['cases']} cases, {found['evaluated']} plans; nested estimate {found['nested_accuracy']:.1%}"
    )
    print(f"best: {found['best']}, {found['best_accuracy']:.1%}")


if __name__ == "__main__":
    main()
