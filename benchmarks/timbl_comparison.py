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
GARBLED = "under --limit, TiMBL keeps other features or metrics than it ranked"
_FOLDS, _TRIBL, _TREE = "leave_one_out|cross_validate", "-a2|-a4|tribl2", "-a1|IGTREE"
_LISTS, _MATRIX = r"\+v[ +]?([a-z]+\+)*[nk]\b", r"-m ?(O:)?(M|J|S|L|DC)"
KNOWN = {
    "-dIL": ["-dIL"],
    "+v md with TRIBL or leave-one-out": [f"{_TRIBL}|leave_one_out", "md"],
    "+v cf with a tree": [f"{_TREE}|-a2", "cf"],
    "+v n or k with TRIBL": [_TRIBL, _LISTS],
    "+v n or k with folds": [_FOLDS, _LISTS],
    "-mJ or -mS with folds": [_FOLDS, "-m ?[JS]"],
    "--sloppy with -mM": ["--sloppy", "-m ?(O:)?M"],
    "-i with -f": ["-f more"],
    "-Z with leave-one-out or IB2": ["-Z", "leave_one_out|-a3"],
    "-G with a tree in a list of tests": [f"{_TREE}|{_TRIBL}", "@", "G"],
    "--occurrences with leave-one-out": ["--occ", "leave_one_out"],
    "-i with -w3 or -w4": ["-i base", f"{_TRIBL}|{_MATRIX}", "-w 3|-w sv"],
    "IB2 with a matrix": ["-a3", _MATRIX],
    "IGTree with -s": [_TREE, "-s1? "],
    "--Diversify with -w0": ["--Diversify", "-w0"],
    "ours: IB2 with -s, --Diversify or a list of tests": ["-a3", "-s1? |--Diversify|@"],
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


def _timbl_fault(flags: list[str], folder: Path) -> str:
    """Run TiMBL, and give `REFUSED` or `GARBLED` if its own report shows that."""
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    done = subprocess.run(["timbl", *flags], cwd=folder, timeout=60, **merged)
    if done.returncode not in (0, 1) or re.search("Error|invalid|skipped line|Skipped a line", done.stdout):
        return REFUSED
    if not (limit := re.search(r"--limit=(\d+) is specified", done.stdout)):
        return ""
    ranked, again = (
        re.findall(r"\d+", order) for order in re.findall("^<.*>", done.stdout, re.MULTILINE)[:2]
    )
    ignored = re.findall(r"(\d+) \(ignored\)", done.stdout[limit.end() :])
    renumbered = re.search(r"-m ?\w+:", " ".join(flags)) and ranked != sorted(ranked)
    return GARBLED if renumbered or set(again) - set(ignored) != set(ranked[: int(limit[1])]) else ""


def difference(trial: Trial, scratch: Path) -> str:
    """`SAME`, `REFUSED`, or the first place where the two programs differ."""
    theirs, ours = scratch / "theirs", scratch / "ours"
    for folder in theirs, ours:
        folder.mkdir()
        for name, text in trial.files.items():
            (folder / name).write_text(text, encoding="utf-8")
    for flags in map(str.split, trial.commands):
        if (fault := _timbl_fault(flags, theirs)) == REFUSED:
            return REFUSED
        if error := _ours(flags, ours):
            return error
    for name in sorted({file.name for folder in (theirs, ours) for file in folder.iterdir()}):
        a, b = ((f / name).read_bytes() if (f / name).exists() else b"no such file" for f in (theirs, ours))
        for number, pair in enumerate(zip([*a.split(b"\n"), None], [*b.split(b"\n"), None], strict=False), 1):
            if pair[0] != pair[1]:
                return fault or f"{name}, line {number}:\n  TiMBL {pair[0]!r}\n  ours  {pair[1]!r}"
    return SAME


def verdict(seed: int) -> str:
    """`SAME`, `REFUSED`, one of `KNOWN`, or a description of what differs."""
    trial = Generator(seed).trial()
    with tempfile.TemporaryDirectory() as scratch:
        found = difference(trial, Path(scratch))
    flags = " ; ".join([*trial.commands, *trial.files.get("list", "").splitlines()])
    if found in (SAME, REFUSED, GARBLED):
        return found
    known = (name for name, patterns in KNOWN.items() if all(re.search(each, flags) for each in patterns))
    description = f"seed {seed}: {flags}\n  {found}"
    return next(known, description) if "\n  TiMBL" in found else description


def main() -> None:
    trials, first = map(int, [*sys.argv[1:], *["1000", "0"][len(sys.argv) - 1 :]])
    counts: collections.Counter[str] = collections.Counter()
    for seed in range(first, first + trials):
        if (found := verdict(seed)) not in (SAME, REFUSED, GARBLED, *KNOWN):
            print(found, flush=True)
            found = "unexplained"
        counts[found] += 1
    for found, count in counts.most_common():
        print(f"{count:6,}  {found}")
    sys.exit(bool(counts["unexplained"]))


if __name__ == "__main__":
    main()
