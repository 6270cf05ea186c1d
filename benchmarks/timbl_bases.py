"""Real instance bases, tested by TiMBL and by us: whole output lines are compared.

usage: python benchmarks/timbl_bases.py [FOLDER] [opening] [agreement]

FOLDER is searched for instance bases; by default it is that of Debian's `frogdata`. The test lines are paths
of each base, with a fifth of their values taken from other paths. `opening` gives the processor time of
the whole command on one line, for the largest bases; and also of the same command in this running process.
"""

import contextlib
import functools
import io
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from measure import BIASENGINE, run

from biasengine.cli.main import run as run_here
from biasengine.plugin import Source
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.bases.reader import read_base

LINES, LARGEST = 100, 4
FLAGS_FOR_ALL_CASES = "-a0 -mM -k9 -dID +v db+di", "-a4 -mM -k5 -dID -G0 +v db+di"


def is_base(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(9) == b"# Status:"


def lines_for(base: InstanceBase) -> bytes:
    draw = np.random.default_rng(0)
    codes = base.paths(draw.integers(len(base.trie) // 2, len(base.trie), LINES), np.arange(len(base.values)))
    codes = np.where(draw.random(codes.shape) < 0.2, draw.permuted(codes, axis=0), codes)
    rows = ([base.values[code] or b"=" for code in row] for row in codes.tolist())
    return b"".join(b" ".join([*row, base.classes[0]]) + b"\n" for row in rows)


def flags_for(base: InstanceBase) -> tuple[str, ...]:
    if not base.pruned:
        return FLAGS_FOR_ALL_CASES
    return ("-a1 +D -G0 +v db+di" if base.has_all_counts else "-a1 +v di",)


def arguments_for(path: Path, folder: Path) -> list[object]:
    return ["-i", path, "-t", folder / "test", "-o", folder / "output", "-F", "Columns"]


def opening(paths: list[Path], folder: Path) -> None:
    print("| base | TiMBL | ours | times as fast | without start-up |\n|---|--:|--:|--:|--:|")
    for path in sorted(paths, key=lambda path: -path.stat().st_size)[:LARGEST]:
        base = read_base(Source(str(path)))
        (folder / "test").write_bytes(lines_for(base).splitlines(keepends=True)[0])
        arguments = [*map(str, arguments_for(path, folder)), f"-a{base.pruned:d}"]
        commands = ("timbl", *arguments), (*BIASENGINE, "timbl", *arguments)
        theirs, ours = np.min([[run(*command).cpu for command in commands] for _ in range(2)], axis=0)
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            again = functools.partial(run_here, ["timbl", *arguments])
            started = min(timeit.repeat(again, timer=time.process_time, repeat=2, number=1))
        name = f"{path.parent.name}/{path.name}, {path.stat().st_size >> 20} MB"
        print(f"| {name} | {theirs:.1f} s | {ours:.1f} s | {theirs / ours:.2f} | {theirs / started:.2f} |")


def agreement(paths: list[Path], folder: Path) -> int:
    """How many output lines differ."""
    differing = 0
    for path in paths:
        base = read_base(Source(str(path)))
        (folder / "test").write_bytes(lines_for(base))
        for flags in flags_for(base):
            outputs, times = [], []
            for program in ("timbl",), (*BIASENGINE, "timbl", "--jobs=1"):
                times.append(run(*program, *arguments_for(path, folder), *flags.split()).cpu)
                outputs.append((folder / "output").read_bytes().splitlines())
            same = sum(a == b for a, b in zip(*outputs, strict=True))
            differing += LINES - same
            took = f"TiMBL {times[0]:.1f} s, ours {times[1]:.1f} s"
            print(f"{path.parent.name}/{path.name} {flags}: {same} of {LINES} the same; {took}", flush=True)
    return differing


def main() -> None:
    parts = {"opening": opening, "agreement": agreement}
    chosen = [parts[word] for word in sys.argv[1:] if word in parts] or parts.values()
    folder = Path(next((word for word in sys.argv[1:] if word not in parts), "/usr/share/frog"))
    if not (paths := [path for path in sorted(folder.rglob("*")) if path.is_file() and is_base(path)]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        differing = [part(paths, Path(scratch)) for part in chosen]
    sys.exit(any(differing))


if __name__ == "__main__":
    main()
