"""Errors, time and memory of `fit` and `predict` on pronunciation beside Phonetisaurus, as a Markdown table.

    python benchmarks/pronunciation.py FOLDER [--part dev] [--languages NAME…]

FOLDER holds the files of SIGMORPHON 2021, such as dut_train.tsv; `biasengine data get pronunciation` fetches
them. The peer is the command of `pip install phonetisaurus`. It gets its words in NFD, as Korean needs.
The ladder of biases on the same files is examples/pronunciation.bias.
"""

import argparse
import collections
import statistics
import tempfile
import unicodedata
from pathlib import Path

from inflection import print_row
from measure import BIASENGINE, Run, run

PEER = "phonetisaurus"


def entries(text: str) -> list[list[str]]:
    return [unicodedata.normalize("NFD", line).split("\t") for line in text.splitlines() if "\t" in line]


def figures(fit: Run, predict: Run, right: list[list[str]]) -> list[float]:
    given = dict(map(tuple, entries(predict.said)))
    errors = 100 * statistics.mean(given.get(word) != symbols for word, symbols in right)
    return [errors, fit.cpu + predict.cpu, max(fit.megabytes, predict.megabytes)]


def ours(training: Path, test: Path, model: Path) -> list[float]:
    fit = run(*BIASENGINE, "fit", training, "--task", "transcribe", "-o", model, "--jobs", 1)
    return figures(
        fit, run(*BIASENGINE, "predict", model, test, "--jobs", 1), entries(test.read_text("utf-8"))
    )


def peers(training: Path, test: Path, model: Path) -> list[float]:
    right, lexicon = entries(test.read_text("utf-8")), model.with_name("lexicon")
    pairs = (line.split("\t") for line in training.read_text("utf-8").splitlines())
    lexicon.write_text("".join(f"{unicodedata.normalize('NFD', w)} {said}\n" for w, said in pairs), "utf-8")
    fit = run(PEER, "train", "--model", model, lexicon)
    predict = run(PEER, "predict", "--model", model, "--word-separator", "\t", "--", *(w for w, _ in right))
    return figures(fit, predict, right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--languages", nargs="+", help="by default, all in the folder")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*_train.tsv"), key=lambda file: file.stat().st_size)
    with tempfile.TemporaryDirectory() as folder:  # the first large job after an install compiles the search
        first = files[len(files) // 2]
        ours(first, first.with_name(first.name.replace("_train", "_dev")), Path(folder, "first"))
    print_row("", "errors", "CPU seconds", "MB", "the peer's errors", "CPU seconds", "MB")
    print_row(*["---"] * 7)
    by_size = collections.defaultdict(list)
    for language in arguments.languages or [file.name.removesuffix("_train.tsv") for file in files]:
        training, test = (arguments.folder / f"{language}_{part}.tsv" for part in ("train", arguments.part))
        with tempfile.TemporaryDirectory() as folder:
            row = ours(training, test, Path(folder, "ours")) + peers(training, test, Path(folder, "peers"))
        by_size[len(entries(training.read_text("utf-8")))].append(row)
        print_row(language, *row)
    for size, rows in by_size.items():
        print_row(f"mean, {size:,} words", *map(statistics.mean, zip(*rows, strict=True)))
    own, theirs = (sum(row[column] for rows in by_size.values() for row in rows) for column in (1, 4))
    print(f"\nIn all {own:.0f} s against {theirs:.0f} s: {own / theirs:.2f} of the peer's time.")


if __name__ == "__main__":
    main()
