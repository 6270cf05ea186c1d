"""Generated command lines, run by TiMBL and by us: every file that either writes is compared to the byte.

usage: python benchmarks/timbl_comparison.py [TRIALS [FIRST_SEED]]

A trial that differs is counted under the known difference that its flags allow, which docs/timbl.md
explains, or else is printed. Instance bases are among the files, so where they are equal each program
has also read the other's.
"""

import collections
import contextlib
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from timbl_lines import Generator, Trial

from biasengine.cli.main import run

SAME, REFUSED = "the same", "TiMBL refuses it or crashes"
_FOLDS, _TRIBL, _TREE = "leave_one_out|cross_validate", "-a2|-a4|tribl2", "-a1|IGTREE"
_LISTS, _MATRIX = r"\+v[ +]?([a-z]+\+)*[nk]\b", r"-m ?(O:)?(M|J|S|L|DC)"
KNOWN = {
    "-dIL": ["-dIL"],
    "+v md with TRIBL or leave-one-out": [f"{_TRIBL}|leave_one_out", "md"],
    "+v cf with a tree, or in a list of tests": [f"{_TREE}|-a2|@", "cf"],
    "+v n or k with TRIBL": [_TRIBL, _LISTS],
    "+v n or k with folds": [_FOLDS, _LISTS],
    "-mJ or -mS with folds": [_FOLDS, "-m ?[JS]"],
    "--sloppy with -mM": ["--sloppy", "-m ?(O:)?M"],
    "-i with -f": ["-f more"],
    "--limit with ignored features or TRIBL": ["--limit", f":I|{_TRIBL}"],
    "-G with TRIBL in a list of tests": ["-a2", "@", "G"],
    "--occurrences with leave-one-out": ["--occ", "leave_one_out"],
    "-i with TRIBL and -w3 or -w4": ["-i base", _TRIBL, "-w 3|-w sv"],
    "IB2 with a matrix, or in a list of tests": ["-a3", f"{_MATRIX}|@|-T"],
    "IGTree with -s": [_TREE, "-s1? "],
    "--Diversify with IB2, folds or -w0": ["--Diversify", f"-a3|{_FOLDS}|-w0"],
}
"""For each known difference, patterns of the flags under which it can show."""


def _ours(flags: list[str], folder: Path) -> str:
    said = io.StringIO()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(said),
    ):
        return said.getvalue() if run(["timbl", *flags, "--jobs=1"]) else ""


def _timbl_fails(flags: list[str], folder: Path) -> bool:
    done = subprocess.run(["timbl", *flags], cwd=folder, capture_output=True, timeout=60)
    return done.returncode not in (0, 1) or bool(re.search(rb"Error|invalid|skipped line", done.stderr))


def difference(trial: Trial, scratch: Path) -> str:
    """`SAME`, `REFUSED`, or the first place where the two programs differ."""
    theirs, ours = scratch / "theirs", scratch / "ours"
    for folder in theirs, ours:
        folder.mkdir()
        for name, text in trial.files.items():
            (folder / name).write_text(text, encoding="utf-8")
    for flags in map(str.split, trial.commands):
        if _timbl_fails(flags, theirs):
            return REFUSED
        if error := _ours(flags, ours):
            return error
    for name in sorted({file.name for folder in (theirs, ours) for file in folder.iterdir()}):
        a, b = ((f / name).read_bytes() if (f / name).exists() else b"no such file" for f in (theirs, ours))
        for number, pair in enumerate(zip([*a.split(b"\n"), None], [*b.split(b"\n"), None], strict=False), 1):
            if pair[0] != pair[1]:
                return f"{name}, line {number}:\n  TiMBL {pair[0]!r}\n  ours  {pair[1]!r}"
    return SAME


def verdict(seed: int) -> str:
    """`SAME`, `REFUSED`, one of `KNOWN`, or a description of what differs."""
    trial = Generator(seed).trial()
    with tempfile.TemporaryDirectory() as scratch:
        found = difference(trial, Path(scratch))
    flags = " ; ".join([*trial.commands, *trial.files.get("list", "").splitlines()])
    if found in (SAME, REFUSED):
        return found
    known = (name for name, patterns in KNOWN.items() if all(re.search(each, flags) for each in patterns))
    description = f"seed {seed}: {flags}\n  {found}"
    return next(known, description) if "\n  TiMBL" in found else description


def main() -> None:
    trials, first = map(int, [*sys.argv[1:], *["1000", "0"][len(sys.argv) - 1 :]])
    counts: collections.Counter[str] = collections.Counter()
    for seed in range(first, first + trials):
        if (found := verdict(seed)) not in (SAME, REFUSED, *KNOWN):
            print(found, flush=True)
            found = "unexplained"
        counts[found] += 1
    for found, count in counts.most_common():
        print(f"{count:6,}  {found}")
    sys.exit(bool(counts["unexplained"]))


if __name__ == "__main__":
    main()
