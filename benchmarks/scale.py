"""Five million cases of the next word and a tenth of them, beside TiMBL: whole commands on one core.

usage: python benchmarks/scale.py [TEXT.gz]

The text is by default that of Debian's `dict-gcide`. Both programs search exactly, under gain ratio, and
break ties in their own ways. TiMBL gets a few evenly spaced test lines, and its time for all of them is
projected. Times are processor times.
"""

import gzip
import re
import sys
import tempfile
from pathlib import Path

from measure import BIASENGINE, run
from peers import rate_of

SIZES, TESTED, SAMPLE, WIDTH = (500_000, 5_000_000), 20_000, 20, 5


def written(path: Path, words: list[bytes], starts: range) -> Path:
    with path.open("wb") as file:
        file.writelines(b" ".join(words[start : start + WIDTH]) + b"\n" for start in starts)
    return path


def main(text: str, folder: Path) -> None:
    words = re.findall(rb"[A-Za-z]+|[0-9]+|[,.;:?!]", gzip.decompress(Path(text).read_bytes()))
    later = range(SIZES[-1] + WIDTH - 1, len(words))[:TESTED]
    test = written(folder / "test", words, later)
    some = written(folder / "some", words, later[:: TESTED // SAMPLE])
    model, output, costs = folder / "model", folder / "output", []
    print(
        "| cases | fitting | the model | answering | TiMBL: learning | answering |\n|--:|--:|--:|--:|--:|--:|"
    )
    for size in SIZES:
        train = written(folder / "train", words, range(size))
        fitting = run(*BIASENGINE, "fit", train, "-e", "gain_ratio", "-o", model, "--jobs=1")
        answering = run(*BIASENGINE, "predict", model, test, "--jobs=1")
        costs.append((fitting, answering))
        peer = run("timbl", "-f", train, "-t", some, "-o", output)
        a_line = peer.cpu / peer.seconds / rate_of(peer)
        cells = (
            f"{size:,}",
            f"{fitting.cpu:.1f} s, {fitting.megabytes:,.0f} MB",
            f"{model.stat().st_size >> 20} MB",
            f"{answering.cpu:.1f} s, {answering.megabytes:,.0f} MB",
            f"{peer.cpu - SAMPLE * a_line:.1f} s, {peer.megabytes:,.0f} MB",
            f"{TESTED * a_line:,.0f} s",
        )
        print("|", " | ".join(cells), "|", flush=True)
    for name, small, large in zip(("fitting", "answering"), *costs, strict=True):
        print(f"{name}, ten times the cases: {large.cpu / small.cpu:.1f}× the time")
    print(f"answering needs {answering.megabytes / fitting.megabytes:.2f} of the memory that fitting does")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else "/usr/share/dictd/gcide.dict.dz", Path(scratch))
