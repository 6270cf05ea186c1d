"""A table with 19,674 classes, against TiMBL: whole commands on one core.

usage: python benchmarks/next_word.py FOLDER

FOLDER holds corpora/ewt/*.conllu and windows.py, which writes the table `next`: a word from the four before
it. Where TiMBL is slow it gets evenly spaced test lines, and its time for all of them is projected.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BIASENGINE, Run, median_run
from peers import rate_of

SAMPLES = {"IGTree": ("-a1", None), "TRIBL2": ("-a4", 2000), "exact": ("-a0", 500), "mvdm": ("-mM", 20)}
"""The flags of each search, and how many test lines TiMBL gets."""


def ours(*flags: object, times: int = 3) -> Run:
    return median_run(*BIASENGINE, "timbl", *flags, "--jobs=1", times=times)


def compare(train: Path, test: Path, folder: Path) -> None:
    lines, some, output = test.read_bytes().splitlines(keepends=True), folder / "some", folder / "output"
    print("| search | ours | TiMBL | times as fast | same lines |\n|---|--:|--:|--:|--:|")
    for name, (flag, sample) in SAMPLES.items():
        step = len(lines) // (sample or len(lines))
        some.write_bytes(b"".join(lines[::step]))
        peer = median_run("timbl", "-f", train, "-t", some, "-o", output, flag, times=1 if sample else 3)
        theirs = output.read_bytes().splitlines()
        projected = peer.seconds + (len(lines) - len(theirs)) / rate_of(peer)
        done = ours("-f", train, "-t", test, "-o", output, flag, times=1 if name == "mvdm" else 3)
        same = sum(a == b for a, b in zip(theirs, output.read_bytes().splitlines()[::step], strict=True))
        cells = (
            f"{done.seconds:.1f} s, {done.megabytes:.0f} MB",
            f"{projected:,.1f} s, {peer.megabytes:.0f} MB",
        )
        ratio = f"{projected / done.seconds:,.1f}"
        print("|", " | ".join([name, *cells, ratio, f"{same:,} of {len(theirs):,}"]), "|", flush=True)


def scaling(train: Path, folder: Path) -> None:
    """The larger table is ten copies, in each of which a third of the words have names of their own."""
    rows, draw, large = [line.split() for line in train.read_bytes().splitlines()], random.Random(0), []
    for copy in range(10):
        words = sorted({word for row in rows for word in row})
        names = {word: word + b"%d" % copy * (draw.random() < 1 / 3) for word in words}
        large += (b" ".join(map(names.__getitem__, row)) + b"\n" for row in rows)
    (folder / "large").write_bytes(b"".join(large))
    (folder / "few").write_bytes(b"".join(large[:10]))
    for name, (flag, _) in list(SAMPLES.items())[:3]:
        small, big = (
            ours("-f", file, "-t", folder / "few", "-o", folder / "output", flag)
            for file in (train, folder / "large")
        )
        factors = (
            f"{big.seconds / small.seconds:.1f}× the time, {big.megabytes / small.megabytes:.1f}× the memory"
        )
        print(f"{name}, ten times the training lines: {factors}", flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    shared = Path(sys.argv[1])
    files = [next(shared.glob(f"corpora/ewt/*{part}.conllu")) for part in ("train", "test")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([sys.executable, shared / "windows.py", "next", *files, folder / "next"], check=True)
        compare(folder / "next.train", folder / "next.test", folder)
        scaling(folder / "next.train", folder)


if __name__ == "__main__":
    main()
