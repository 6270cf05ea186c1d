"""Go past each stated limit, under a cap of 1 GiB of address space and 10 s of processor time.

usage: limits.py
Each must end with exit code 2 and a message that names the cause.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import xlsxwriter

COMMAND = [sys.executable, "-c", "from biasengine.cli.main import main; main()"]
CASES = "format: 1\ncases:\n"
WORD = "\tw\t_\t_\t_\t_\t_\t_\t_\t_\n"


def text(name, content):
    Path(name).write_text(content)
    return name


def packed_bomb():
    Path("bomb.csv.gz").write_bytes(gzip.compress(b"a,b\n" * 2**22) * 256)
    return "bomb.csv.gz"


def workbook(name, cell):
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "word")
        sheet.write(cell, "class")
    return name


def workbook_bomb():
    with (
        zipfile.ZipFile(workbook("bomb.xlsx", "B1"), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as member,
    ):
        for _ in range(1025):
            member.write(b" " * 2**20)
    return "bomb.xlsx"


def workbook_with_huge_text():
    with (
        zipfile.ZipFile(workbook("text.xlsx", "B1")) as small,
        zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in small.namelist():
            before, word, after = small.read(name).partition(b"<t>word")
            with archive.open(name, "w") as member:
                member.writelines([before, word, *[b"x" * 2**20] * (900 if word else 0), after])
    return "huge.xlsx"


def outsize_model():
    with Path("large.model").open("wb") as file:
        file.write(b"biasengine model\n" + (2**62).to_bytes(8, "little"))
        file.truncate(2**27)
    return "large.model"


def trials():
    """What is tried, the arguments, and the words that the message must hold."""
    small, names = text("small.csv", "a,class\nx,y\n"), [f"w{number}" for number in range(20_000)]
    yield "expression length", ["plan", "base+" * 21_000], "limit of 100,000"
    yield "expression nesting", ["plan", "(" * 40_000], "limit of 50"
    yield "formula depth", ["plan", f"weigh({'a - ' * 20_000}a)"], "limit of 100"
    long = text("long.csv", "a,class\n" + "a" * 70 + "b,y\n")
    yield "regular expression", ["apply", long, "-e", 'derive(x = matches(a, "^(a|aa)+$"))'], "takes too long"
    yield "stages", ["plan", "+".join(["base"] * 10_001)], "10,000 stages"
    doubling = "let a0 = base\n" + "".join(f"let a{n + 1} = a{n} + a{n}\n" for n in range(60))
    yield "named plans that double", ["run", text("double.bias", doubling)], "10,000 stages"
    yield "plans in a space", ["search", small, "-e", "|".join(["memory({1..99})"] * 9)], "limit of 100,000"
    yield "one long range", ["search", small, "-e", "memory({1..99999999999})"], "100,000"
    yield "features", ["eval", text("wide.csv", ("a," * 400_000 + "b\n") * 40)], "limit of 20,000"
    cases = CASES + "".join(f"- {{features: {{{name}: x}}, class: y}}\n" for name in names)
    yield (
        "features, one to a case",
        ["eval", text("many.yaml", cases + "- {features: {z: x}, class: y}")],
        "20,000",
    )
    filler = "- {features: {w0: x}, class: y}\n" * 6000
    yield "values, case file", ["eval", text("cells.yaml", cases + filler)], "limit of 500,000,000"
    header = "@relation r\n" + "".join(f"@attribute {name} numeric\n" for name in names) + "@data\n"
    yield "values, sparse ARFF", ["eval", text("cells.arff", header + "{}\n" * 10**6)], "limit of 500,000,000"
    yield "line length", ["eval", text("line.csv", "x" * 50_000_000)], "limit of 1,000,000"
    yield "CSV cell", ["eval", text("cell.csv", "a,b\n" + "x" * 500_000 + ",y\n")], "limit of 131,072"
    yield "YAML nesting", ["eval", text("deep.yaml", CASES + "- " * 400_000)], "limit of 20"
    yield "YAML nesting, brackets", ["eval", text("flow.yaml", CASES + "- " + "[" * 900_000)], "nest"
    laughs = CASES + "- [&a0 [x]," + "".join(f" &a{n + 1} [*a{n}, *a{n}]," for n in range(99)) + "]"
    yield "YAML aliases", ["eval", text("laughs.yaml", laughs)], "limit of 1,000,000"
    yield "JSON nesting", ["eval", text("deep.jsonl", "[" * 900_000)], "nested too deeply"
    sentence = "".join(f"{number}{WORD}" for number in range(1, 500_000))
    yield "words in a sentence", ["eval", "--task", "pos", text("long.conllu", sentence)], "limit of 10,000"
    yield ".gz of 4 GiB", ["eval", packed_bomb()], "limit of 1,024 MiB"
    yield "xlsx of over 1 GiB", ["eval", workbook_bomb()], "limit of 1,024 MiB"
    yield "xlsx, a text of 900 MiB", ["eval", workbook_with_huge_text()], "limit of 1 MiB"
    yield (
        "JSON, an object in an array",
        ["eval", text("long.json", '[{"a": "' + "x" * 50_000_000)],
        "1,000,000",
    )
    yield "xlsx, a far cell", ["eval", workbook("far.xlsx", "XFD1048576")], "limit of 10,000,000"
    yield "model that claims 4 EiB", ["predict", outsize_model(), small], "cut short or was altered"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def main():
    failures = 0
    for what, arguments, words in trials():
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen([*COMMAND, *arguments], preexec_fn=cap, text=True, **pipes) as process:
            message = process.stderr.read()
            _, status, used = os.wait4(process.pid, 0)
        clean = os.waitstatus_to_exitcode(status) == 2 and words in message and "Traceback" not in message
        failures += not clean
        verdict = "refused" if clean else f"FAILED: {message[:300]}"
        print(f"{what:28}{used.ru_utime + used.ru_stime:5.1f} s  {verdict}", flush=True)
    return failures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(main())
