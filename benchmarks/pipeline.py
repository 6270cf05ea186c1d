"""The pipeline's accuracy from words alone, and what it costs.

    python benchmarks/pipeline.py SHARED [costs|scores] [--model MODEL]

SHARED holds corpora/, with ewt/ and gum/, and the scorer score.py. The pipeline is fitted on both training
files, with one job. `costs` keeps it as MODEL, and `scores` uses that MODEL instead of fitting one.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BIASENGINE, Run, median_run, run

EWT, GUM = "ewt/en_ewt-ud-{}.conllu".format, "gum/gum-{}.conllu".format
TRAINING = EWT("train"), GUM("train")
TESTS = {
    "pos": [EWT("test")],
    "semclass": [GUM("dev")],
    "relpron": [EWT("dev"), EWT("test"), GUM("dev")],
    "pronoun": [GUM("dev")],
    "ppattach": [EWT("test")],
}
PARAGRAPH = (
    "Maria bought the letter that Omar wrote in Lisbon. She opened it in the garden of her sister, who had"
    " waited for the news since March. It rained, and they went into the house with their umbrellas.\n"
)


def cost(label: str, done: Run) -> None:
    print(
        f"{label}: {done.seconds:.1f} s, {done.cpu:.1f} s of CPU, {done.megabytes:.0f} MB at most", flush=True
    )


def costs(shared: Path, model: Path, folder: Path) -> None:
    training, text = [shared / "corpora" / name for name in TRAINING], folder / "paragraph.txt"
    cost("fitting", run(*BIASENGINE, "fit", "--task", "pipeline", *training, "--jobs", 1, "-o", model))
    print(f"the model: {model.stat().st_size / 1e6:.0f} MB")
    text.write_text(PARAGRAPH, "utf-8")
    cost("a paragraph, from a cold start", median_run(*BIASENGINE, "annotate", text, "--model", model))


def scorer(shared: Path, *arguments: object) -> str:
    return subprocess.check_output([sys.executable, shared / "score.py", *arguments], encoding="utf-8")


def scores(shared: Path, model: Path, folder: Path) -> dict[str, tuple[float, str]]:
    """Each task's accuracy, and how many of how many cases were right."""
    blind, gold, answered = (folder / f"{name}.conllu" for name in ("blind", "gold", "answered"))
    answers, found = {}, {}
    for name in sorted({name for names in TESTS.values() for name in names}):
        blind.write_text(scorer(shared, "blind", shared / "corpora" / name, "--words-only"), "utf-8")
        answers[name] = subprocess.check_output([*BIASENGINE, "predict", model, blind, "--jobs", "1"])
    for task, names in TESTS.items():
        gold.write_bytes(b"".join((shared / "corpora" / name).read_bytes() for name in names))
        answered.write_bytes(b"".join(answers[name] for name in names))
        count, percent = scorer(shared, task, gold, answered).splitlines()
        found[task] = float(percent) / 100, count
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("what", nargs="?", choices=["costs", "scores"])
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = arguments.model or folder / "model"
        if arguments.what != "scores" or not arguments.model:
            costs(arguments.shared, model, folder)
        if arguments.what != "costs":
            for task, (accuracy, count) in scores(arguments.shared, model, folder).items():
                print(f"{task:9} {100 * accuracy:.2f} ({count})")


if __name__ == "__main__":
    main()
