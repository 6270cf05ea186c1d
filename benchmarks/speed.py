"""Speed and memory, against TiMBL and scikit-learn in the same run. About six minutes.

usage: python benchmarks/speed.py FOLDER [peers] [agreement] [clauses] [cores] [scaling] [start]

FOLDER holds corpora/ewt/*.conllu and windows.py, which writes the two tables from them.
"""

import functools
import logging
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from importlib.metadata import version
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from clauses import clauses as generate
from measure import BIASENGINE, median_run, run
from peers import EXPRESSIONS, Table, agree, compare

import biasengine
from biasengine import CaseBase, Model
from biasengine.plugin import Batch

SAMPLES = {"narrow": 3000, "wide": 150}
PAPERS_BEST = "r2l | recency + subject*2 | memory(5)"


class Benchmarks:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.scratch = shared, scratch
        self.table = functools.cache(self._table)

    def _table(self, name: str) -> Table:
        files = [next(self.shared.glob(f"corpora/ewt/*{part}.conllu")) for part in ("train", "test")]
        subprocess.run(
            [sys.executable, self.shared / "windows.py", name, *files, self.scratch / name], check=True
        )
        table = Table(self.scratch / f"{name}.train", self.scratch / f"{name}.test", SAMPLES[name])
        for expression in EXPRESSIONS.values():  # so that nothing timed has to compile
            Model(expression).fit(table.stored.take(slice(0, 5000))).predict(table.problems.take(slice(0, 9)))
        return table

    def peers(self) -> None:
        for name in SAMPLES:
            compare(name, self.table(name))

    def agreement(self) -> None:
        agree("narrow", self.table("narrow"), 5000, 1000)
        agree("wide", self.table("wide"), 2000, 300)

    def clauses(self) -> None:
        cases, problems = generate(100_000, 1), CaseBase.of(generate(100_000, 2))
        stored = CaseBase.of(cases)
        model = Model(PAPERS_BEST, jobs=1).fit(stored.take(slice(0, 20_000)))
        seconds = []
        for case in cases[20_000:22_000]:
            start = time.perf_counter()
            model.classify(case)
            model.add(case)
            seconds.append(time.perf_counter() - start)
        start = time.perf_counter()
        Model(PAPERS_BEST, jobs=1).fit(stored).predict(problems)
        print(f"\nclauses, {PAPERS_BEST}, one core")
        print(f"  fit 100,000 and classify 100,000: {time.perf_counter() - start:.1f} s")
        print(f"  classify one and add it, 20,000 stored: median {statistics.median(seconds) * 1000:.2f} ms")

    def cores(self) -> None:
        print("\ntwo cores against one, classifying")
        for name in SAMPLES:
            table = self.table(name)
            for flags, expression in EXPRESSIONS.items():
                turns = range(3 if flags and name == "wide" else 9)  # in pairs, since a machine's pace drifts
                ratio = statistics.median(
                    table.rate(expression, 2, 1) / table.rate(expression, 1, 1) for _ in turns
                )
                some = table.problems.take(slice(0, 3000))
                a, b = (Model(expression, jobs=jobs).fit(table.stored).predict(some) for jobs in (1, 2))
                same = a.predictions.tolist() == b.predictions.tolist() and np.array_equal(
                    a.amounts, b.amounts
                )
                print(f"  {name:7}{flags or 'k=1':8} {ratio:.2f}×   same votes: {same}", flush=True)

    def scaling(self) -> None:
        """The larger table is ten copies of the wide one, with a tenth of the cells taken from other rows."""
        small, draw = self.table("wide").stored, np.random.default_rng(0)
        large = small.take(np.tile(np.arange(len(small)), 10))
        codes = large.batch.codes.copy()
        for column in codes.T:
            changed = draw.random(len(column)) < 0.1
            column[changed] = draw.permutation(column[changed])
        large = CaseBase(Batch.from_codes(large.batch.names, codes, large.batch.vocabulary), large.classes)

        def seconds(cases: CaseBase) -> float:
            start = time.perf_counter()
            Model("gain_ratio", jobs=1).fit(cases)
            return time.perf_counter() - start

        times = np.median([[seconds(small), seconds(large)] for _ in range(5)], axis=0)
        costs = []
        for cases, taken in zip((small, large), times, strict=True):
            tracemalloc.start()
            seconds(cases)
            costs.append((taken, tracemalloc.get_traced_memory()[1] / 2**20))
            tracemalloc.stop()
        print(f"\nfitting gain_ratio, {len(small):,} and {len(large):,} rows")
        for (before, after), unit in zip(zip(*costs, strict=True), ("s", "MB"), strict=True):
            print(f"  {before:.2f} {unit} and {after:.2f} {unit}: {after / before:.1f}×")

    def start(self) -> None:
        table = self.table("narrow")
        command = *BIASENGINE, "timbl", "-f", table.test, "-t", table.slice, "-o", table.output, "-mM"
        # A copy of the package has no compiled code, in any of the folders where it looks for some.
        package, fresh = Path(biasengine.__file__).parent, self.scratch / "fresh"
        shutil.copytree(package, fresh / package.name, ignore=shutil.ignore_patterns("*.nbc"))
        first, second = (run(*command, PYTHONPATH=str(fresh), PYTHONSAFEPATH="1") for _ in range(2))
        model = self.scratch / "model"
        Model("gain_ratio").fit(table.stored).save(model)
        start = time.perf_counter()
        Model.load(model)
        print(f"\nstart-up\n  opening the narrow table's model: {time.perf_counter() - start:.2f} s")
        print(f"  compiling: {first.seconds - second.seconds:.1f} s; it says so: {'compiling' in first.said}")
        print(f"  --help: {median_run(*BIASENGINE, '--help', times=9).seconds:.3f} s")


def main() -> None:
    parts = sys.argv[2:] or ["peers", "agreement", "clauses", "cores", "scaling", "start"]
    if len(sys.argv) < 2 or not all(hasattr(Benchmarks, part) for part in parts):
        sys.exit(__doc__)
    logging.getLogger("biasengine").setLevel(logging.ERROR)
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("biasengine", "numpy", "numba", "scikit-learn")
    )
    timbl = subprocess.run(["timbl", "-V"], capture_output=True, text=True).stderr.partition(" (c)")[0]
    print(f"Python {platform.python_version()}, {packages}, {timbl}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(Path(sys.argv[1]), Path(scratch))
        for part in parts:
            getattr(benchmarks, part)()


if __name__ == "__main__":
    main()
