"""Damaged instance bases: each must be answered or refused with a message, and never with a traceback.

usage: python benchmarks/timbl_fuzz.py [TRIALS]
"""

import collections
import contextlib
import io
import random
import sys
import tempfile
from pathlib import Path

from timbl_lines import Generator

from biasengine.cli.main import run

KINDS = ("", "-H", "-mO:I2 -s1", "-a1", "-a1 -H +D", "-a4 -H")
PIECES = (
    *(bytes([mark]) for mark in b"()[]{},!<>#. \n\r\t\0\xff-019"),
    b"",
    b"9" * 30,
    b"1e999",
    b"[]",
    b"{ }",
)


def damaged(text: bytes, draw: random.Random) -> bytes:
    for _ in range(draw.choice((1, 1, 2, 4))):
        at, other = draw.randrange(len(text) + 1), draw.randrange(len(text) + 1)
        lines = text.splitlines(keepends=True) or [b""]
        line = draw.randrange(len(lines))
        text = draw.choice(
            [
                *[text[:at] + draw.choice(PIECES) + text[at + draw.choice((0, 1, 1, 5)) :]] * 5,
                text[:at],
                text[:at] + text[other : other + 20] + text[at:],
                b"".join(lines[:line] + lines[line + 1 :]),
                b"".join(lines[: line + 1] + lines[line:]),
            ]
        )
    return text


def _status(command: str) -> tuple[int, str]:
    said = io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
        return run(command.split()), said.getvalue()


def fuzz(trials: int) -> collections.Counter[str]:
    """Try so many damaged files in the current folder, and count the outcomes: a fault by its text."""
    draw, outcomes, bases = random.Random(0), collections.Counter[str](), {}
    generator = next(each for each in map(Generator, range(99)) if each.format == "Columns" and each.numeric)
    Path("test").write_text(generator.data(5))
    for kind in (*KINDS, "-mN"):
        Path("train").write_text(generator.data(8, "exemplar" if "-s1" in kind else ""))
        _status(f"timbl -f train -I base {kind}")
        bases[kind] = Path("base").read_bytes()
    for trial in range(trials):
        kind = draw.choice(list(bases))
        Path("base").write_bytes(damaged(bases[kind], draw))
        commands = (
            f"timbl -i base -t test -o out -I again +v di+md {kind}",
            "fit base --format ibase -o model",
        )
        status, said = _status(commands[trial % 4 == 0])
        clear = status == 2 and "error: " in said and "Traceback" not in said and "plugin" not in said
        outcomes["answered" if not status else "refused" if clear else f"trial {trial}: {said}"] += 1
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        counted = fuzz(int(sys.argv[1]) if sys.argv[1:] else 5000)
    for outcome, count in counted.most_common():
        print(f"{count:6,}  {outcome}")
    sys.exit(bool(counted.keys() - {"answered", "refused"}))
