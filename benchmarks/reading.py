"""How the cost of reading grows with ten times the input, and whether `predict` streams.

usage: reading.py [ROWS|frames]
Times are processor time, the least of three runs. Memory is the peak that reading adds to a process.
"""

import functools
import json
import logging
import random
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from biasengine import Model, read_cases
from biasengine.cli.main import run

SUFFIXES = [".txt", ".csv", ".csv.gz", ".tsv", ".data", ".arff", ".xlsx", ".jsonl", ".yaml", ".conllu"]


def peak():
    status = Path(
        "/proc/self/status"
    ).read_text()  # unlike getrusage, this does not inherit the parent's peak
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def measure(job, *paths):
    """Runs in a process of its own."""
    logging.disable()
    if job == "predict":
        assert run(["predict", *paths]) == 0
        return print(json.dumps(peak()), file=sys.stderr)
    options = {"task": "relpron"} if paths[0].endswith(".conllu") else {}
    read_cases(paths[0], **options)  # so that imports do not count
    before, times = peak(), []
    for _ in range(3):
        start = time.process_time()
        read_cases(paths[1], **options)
        times.append(time.process_time() - start)
    return print(json.dumps([min(times), peak() - before]), file=sys.stderr)


def measured(*arguments):
    command = [sys.executable, __file__, "--measure", *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stderr.splitlines()[-1])


def table(folder, rows):
    """Ten features with words as skewed as a language's, and a class."""
    chance, path = random.Random(rows), folder / f"{rows}.txt"
    with path.open("w") as file:
        for _ in range(rows):
            print(*(f"w{int(chance.paretovariate(0.5))}" for _ in range(10)), chance.choice("abc"), file=file)
    return path


def written(folder, rows, suffix):
    path = folder / f"{rows}{suffix}"
    if suffix == ".conllu":
        words = [
            "people\t_\tNOUN\t_\t_\t0\troot",
            "who\t_\tPRON\t_\t_\t3\tnsubj",
            "read\t_\tVERB\t_\t_\t1\tacl:relcl",
        ]
        sentence = "".join(f"{number}\t{word}\t_\t_\n" for number, word in enumerate(words, 1))
        path.write_text(f"{sentence}\n" * (rows // 3))
    elif suffix != ".txt":
        assert run(["cases", str(folder / f"{rows}.txt"), "-o", str(path)]) == 0
    return path


def sparse(folder, rows):
    """Sparse ARFF: 2,000 attributes, of which each row gives 16."""
    chance, path = random.Random(rows), folder / f"sparse{rows}.arff"
    with path.open("w") as file:
        print("@relation words", *(f"@attribute w{n} numeric" for n in range(2000)), sep="\n", file=file)
        print("@attribute class {a,b}\n@data", file=file)
        for _ in range(rows):
            given = (f"{column} {chance.randint(1, 3)}" for column in sorted(chance.sample(range(2000), 16)))
            print(f"{{{','.join(given)},2000 {chance.choice('ab')}}}", file=file)
    return path


def frames(folder):
    """A data frame of 100,000 × 11 against its CSV file."""
    import pandas as pd
    import polars as pl

    def seconds(source):
        return min(timeit.Timer(lambda: read_cases(source), timer=time.process_time).repeat(4, 1))

    table(folder, 100_000)
    path = written(folder, 100_000, ".csv")
    for name, frame in ("pandas", pd.read_csv(path)), ("Polars", pl.read_csv(path)):
        ours, file = seconds(frame), seconds(path)
        print(f"a frame of {name}: {ours:.2f} s; its CSV file {file:.2f} s; {file / ours:.1f} times as fast")


def main(folder, rows):
    sizes = 10, rows, rows * 10
    for size in sizes:
        table(folder, size)
    print(f"{'format':9}{rows:>13,} rows{rows * 10:>13,} rows    time  memory")
    for suffix in [*SUFFIXES, "sparse"]:
        make = sparse if suffix == "sparse" else functools.partial(written, suffix=suffix)
        tiny, *others = (make(folder, size) for size in sizes)
        costs = [measured("read", tiny, path) for path in others]
        cells = "".join(f"{seconds:8.2f} s{memory:5.0f} MB" for seconds, memory in costs)
        ratios = "".join(f"{large / small:7.1f}×" for small, large in zip(*costs, strict=True))
        print(f"{suffix:9}{cells}{ratios}", flush=True)
    Model("base").fit(read_cases(folder / "10.txt")).save(folder / "model")
    for size in (rows * 10, rows * 100):
        megabytes = measured("predict", folder / "model", table(folder, size))
        print(f"predict, {size:,} rows: a peak of {megabytes:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    else:
        logging.disable()
        with tempfile.TemporaryDirectory() as scratch:
            if sys.argv[1:] == ["frames"]:
                frames(Path(scratch))
            else:
                main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
