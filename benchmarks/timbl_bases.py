"""Real instance bases, tested by TiMBL and by us: whole output lines are compared.

usage: python benchmarks/timbl_bases.py [FOLDER]

FOLDER is searched for instance bases; by default it is that of Debian's `frogdata`. The test lines are paths
of each base, with a fifth of their values taken from other paths. Opening a base in this running
process is also compared with TiMBL's run on one line.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import BIASENGINE, run

from biasengine.plugin import Source
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.bases.reader import read_base

LINES = 100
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


def main() -> None:
    folder, differing = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/frog"), 0
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and is_base(path)]
    with tempfile.TemporaryDirectory() as scratch:
        test, output = Path(scratch, "test"), Path(scratch, "output")
        for path in paths:
            began = time.process_time()
            base = read_base(Source(str(path)))
            ours = time.process_time() - began
            test.write_bytes(lines_for(base).splitlines(keepends=True)[0])
            theirs = run(
                "timbl", "-i", path, "-t", test, "-o", output, "-F", "Columns", f"-a{base.pruned:d}"
            ).cpu
            size = path.stat().st_size >> 20
            print(f"{path.relative_to(folder)}, {size} MB: opened {theirs / ours:.1f} times as fast")
            test.write_bytes(lines_for(base))
            for flags in flags_for(base):
                arguments, outputs, times = ["-i", path, "-t", test, "-o", output, "-F", "Columns"], [], []
                for program in ("timbl",), (*BIASENGINE, "timbl", "--jobs=1"):
                    times.append(run(*program, *arguments, *flags.split()).cpu)
                    outputs.append(output.read_bytes().splitlines())
                same = sum(a == b for a, b in zip(*outputs, strict=True))
                differing += LINES - same
                took = f"TiMBL {times[0]:.1f} s, ours {times[1]:.1f} s"
                print(f"{path.relative_to(folder)} {flags}: {same} of {LINES} the same; {took}", flush=True)
    sys.exit(bool(differing or not paths))


if __name__ == "__main__":
    main()
