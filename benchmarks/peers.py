"""Us, TiMBL and scikit-learn on the same files."""

import json
import re
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import BIASENGINE, Run, median_run, run

from biasengine import Model, read_cases

EXPRESSIONS = {
    "": "gain_ratio(timbl=true) -> knn(ties=timbl)",
    "-mM -k5": "gain_ratio(timbl=true) -> knn(k=5, metric=mvdm, ties=timbl)",
}

OPTIONS = (
    *("-w1", "-w0", "-w2", "-w3", "-w4", "-k3", "-k3 +x", "-k5 -dID", "-k5 -dIL", "-k5 -dED:1", "-k2 -dIL"),
    *("-mM -k3", "-mM -L2 -k3", "-mJ -k3", "-mL", "-a1 +D", "-t leave_one_out"),
)


@dataclass
class Table:
    """A pair of files in TiMBL's column format. TiMBL's exact search gets `sample` of the test lines."""

    train: Path
    test: Path
    sample: int

    def __post_init__(self) -> None:
        self.lines = self.test.read_bytes().splitlines(keepends=True)
        self.slice, self.output = self.test.with_suffix(".slice"), self.test.with_suffix(".out")
        self.slice.write_bytes(b"".join(self.lines[:: len(self.lines) // self.sample][: self.sample]))
        self.stored = read_cases(self.train, format="columns")
        self.problems = read_cases(self.test, like=self.stored, format="columns")

    def _flags(self, flags: str, test: Path, train: Path | None = None) -> list[object]:
        return ["-f", train or self.train, "-t", test, "-o", self.output, *flags.split()]

    def timbl(self, flags: str, test: Path) -> tuple[Run, float, str]:
        """The run, its test lines a second, and on how many lines our output is the same."""
        flags += " +v db+di" + " +D" * ("-a1" in flags)
        done = run("timbl", *self._flags(flags, test))
        theirs = self.output.read_bytes().splitlines()
        said = run(*BIASENGINE, "timbl", *self._flags(flags, test), "--json").said
        expression = json.loads(said.splitlines()[-1])["expression"]
        assert expression == EXPRESSIONS.get(flags.partition(" +v")[0], expression)
        same = sum(a == b for a, b in zip(theirs, self.output.read_bytes().splitlines(), strict=True))
        return done, rate_of(done), f"{same:,} of {len(theirs):,}"

    def plain_tree(self) -> float:
        return rate_of(run("timbl", *self._flags("-a1", self.test)))

    def rate(self, expression: str, jobs: int = 1, times: int = 3) -> float:
        """Test cases a second, by a model that has not seen any yet: from cases in memory to answers."""
        seconds = []
        for _ in range(times):
            model = Model(expression, jobs=jobs).fit(self.stored)
            start = time.perf_counter()
            model.predict(self.problems)
            seconds.append(time.perf_counter() - start)
        return len(self.problems) / statistics.median(seconds)

    def command(self, lines: int | None = None) -> Run:
        """Our whole command on one core; with `lines`, on just so many of the test file, as both files."""
        few = self.test.with_suffix(".few")
        few.write_bytes(b"".join(self.lines[:lines]))
        flags = self._flags("", few, few) if lines else self._flags("", self.test)
        return median_run(*BIASENGINE, "timbl", *flags, "--jobs=1")

    def scikit_learn(self, count: int = 200) -> tuple[float, str]:
        """Its rate, and how often its nearest distance is ours. It has no weights, and drops ties."""
        from sklearn.neighbors import KNeighborsClassifier

        stored, problems = self.stored.batch, self.problems.take(slice(0, count))
        codes = problems.batch.values.codes_in(stored.vocabulary)
        peer = KNeighborsClassifier(1, metric="hamming", algorithm="brute")
        peer.fit(stored.codes, self.stored.classes.codes)
        start = time.perf_counter()
        theirs = peer.kneighbors(codes)[0][:, 0] * codes.shape[1]
        rate = count / (time.perf_counter() - start)
        ours = Model("base").fit(self.stored).consult(problems).distance
        return rate, f"{np.isclose(ours, theirs).sum()} of {count}"


def agree(name: str, table: Table, stored: int, tested: int) -> None:
    """Whole output lines, with votes and distances, on the first lines of the two files."""
    train, test = table.train.with_suffix(".first"), table.test.with_suffix(".some")
    train.write_bytes(b"".join(table.train.read_bytes().splitlines(keepends=True)[:stored]))
    test.write_bytes(b"".join(table.lines[:tested]))
    print(f"\n{name}, {stored:,} training lines: output that is the same as TiMBL's")
    for flags in OPTIONS:
        files = ["-f", train, "-o", table.output, *([] if "-t" in flags else ["-t", test])]
        outputs = []
        for program in ("timbl",), (*BIASENGINE, "timbl"):
            run(*program, *files, *flags.split(), "+v", "db+di")
            outputs.append(table.output.read_bytes().splitlines())
        pairs = list(zip(*outputs, strict=True))
        lines = sum(a == b for a, b in pairs)
        answers = sum(a.rpartition(b" { ")[0] == b.rpartition(b" { ")[0] for a, b in pairs)
        print(f"  {flags:18}{answers:6,} answers and {lines:6,} lines of {len(pairs):,}")


def rate_of(done: Run) -> float:
    return float(re.search(r"\(([\d.]+) p/s\)", done.said)[1])


def compare(name: str, table: Table) -> None:
    size = len(table.lines)
    print(f"\n{name}: {len(table.stored):,} × {len(table.stored.batch.names)}, {size:,} test lines")
    print(f"  TiMBL's exact search is timed on {table.sample:,} evenly spaced lines")

    def show(what: str, ours: float, theirs: float, same: str) -> None:
        print(
            f"  {what:32}{ours:10,.0f}/s {theirs:12,.1f}/s {ours / theirs:10,.1f}×   same: {same}", flush=True
        )

    print(f"  {'':32}{'biasengine':>12} {'peer':>14}")
    exact, exact_rate, same = table.timbl("", table.slice)
    ours = table.rate(EXPRESSIONS[""], times=5)
    show("k=1, TiMBL exact", ours, exact_rate, same)
    show("k=1, TiMBL IGTree", ours, table.plain_tree(), table.timbl("-a1", table.test)[2] + " (our igtree)")
    show("k=1, scikit-learn, unweighted", ours, *table.scikit_learn())
    show("-mM -k5, TiMBL exact", table.rate(EXPRESSIONS["-mM -k5"]), *table.timbl("-mM -k5", table.slice)[1:])
    whole, theirs = table.command(), exact.seconds + (size - table.sample) / exact_rate
    times = f"{whole.seconds:10.2f} s {theirs:12,.1f} s"
    print(f"  {'whole command, TiMBL projected':32}{times} {theirs / whole.seconds:10,.1f}×")
    idle, loaded = (whole.megabytes - table.command(lines).megabytes for lines in (10, 5000))
    print(f"  peak memory {whole.megabytes:.0f} MB, TiMBL {exact.megabytes:.0f} MB; ours less that on")
    print(f"    10 lines, which load no Numba: {idle:.0f} MB; on 5,000, which do: {loaded:.0f} MB")
