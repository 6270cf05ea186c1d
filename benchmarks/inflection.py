"""The time and memory of `fit` and `predict` on inflection in each language, as Markdown tables.

    python benchmarks/inflection.py FOLDER [--sizes low medium high] [--languages NAME…]

FOLDER holds the files of CoNLL-SIGMORPHON 2017, such as english-train-low and english-dev; `biasengine data
get inflection` fetches them. The ladder of biases on the same files is examples/inflection.bias.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from measure import BIASENGINE, run

SIZES = {"low": "100", "medium": "1,000", "high": "10,000"}


def timed(training: Path, dev: Path) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        fit = run(*BIASENGINE, "fit", training, "--task", "inflect", "-o", model, "--jobs", 1)
        predict = run(*BIASENGINE, "predict", model, dev, "--jobs", 1)
    rows = [line.split("\t") for line in predict.said.splitlines() if "\t" in line]
    accuracy = 100 * statistics.mean(form == prediction for _, form, _, prediction in rows)
    return [accuracy, fit.cpu + predict.cpu, max(fit.megabytes, predict.megabytes)]


def print_row(*cells: str | float) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--languages", nargs="+", help="by default, all in the folder")
    arguments = parser.parse_args()
    folder = arguments.folder
    languages = arguments.languages or sorted(file.name.removesuffix("-dev") for file in folder.glob("*-dev"))
    headings = ["accuracy", "CPU seconds", "MB"]
    for size in arguments.sizes:
        print_row(f"{SIZES[size]} cases", *headings)
        print_row(*["---"] * (1 + len(headings)))
        rows = []
        for language in languages:
            rows.append(timed(folder / f"{language}-train-{size}", folder / f"{language}-dev"))
            print_row(language.title(), *rows[-1])
        print_row("mean", *map(statistics.mean, zip(*rows, strict=True)))
        print()


if __name__ == "__main__":
    main()
