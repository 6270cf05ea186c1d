"""The accuracy of each task's recommended plan, and what each bias adds to it.

    python benchmarks/ranking.py SHARED WHAT [--task NAME] [--tagger MODEL] [--lexicon PATH]

SHARED holds corpora/, with ewt/ and gum/, and the scorer score.py. `scores` fits a model, predicts the
blinded test files and has them scored; with --tagger, from their words alone. `folds` cross-validates on
the training files. `ablation` removes each bias from the plan, or adds it where the plan lacks it.
`hypotheses` lets `search` propose formulas for the plan, on the first `--cases` training cases.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from biasengine import Evaluation, Model, evaluate, read_cases, search

EWT, GUM = "ewt/en_ewt-ud-{}.conllu".format, "gum/gum-{}.conllu".format
FILES = {
    "relpron": ([EWT("train"), GUM("train")], [EWT("dev"), EWT("test"), GUM("dev")]),
    "pronoun": ([GUM("train")], [GUM("dev")]),
    "ppattach": ([EWT("train")], [EWT("test")]),
}
RELABEL = (
    "minimal_attachment right_association lexical_preference parallelism centering agreement rates(lemma)"
)
FOLDS = 5


def run(*command: object) -> str:
    return subprocess.run(
        [sys.executable, *map(str, command)], stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def timed(*arguments: object) -> tuple[str, float]:
    """A command's output, and its seconds of CPU."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = run("-m", "biasengine", *arguments)
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def scores(task: str, train: list[Path], test: list[Path], arguments: argparse.Namespace) -> None:
    scorer = arguments.shared / "score.py"
    with tempfile.TemporaryDirectory() as folder:
        gold, blind, answered, model = (Path(folder, name) for name in ("gold", "blind", "answered", "model"))
        gold.write_bytes(b"".join(file.read_bytes() for file in test))
        lexicon = ["--lexicon", arguments.lexicon] if arguments.lexicon else []
        _, fitting = timed("fit", *train, "--task", task, *lexicon, "-o", model)
        for tagger in [[], *([["--tagger", arguments.tagger]] if arguments.tagger else [])]:
            blind.write_text(run(scorer, "blind", gold, *["--words-only"] * bool(tagger)), "utf-8")
            text, predicting = timed("predict", model, blind, *tagger)
            answered.write_text(text, "utf-8")
            for words in [[], *([["--words", "who"]] if task == "relpron" else [])]:
                count, percent = run(scorer, task, gold, answered, *words).splitlines()
                print(
                    task, *words[1:], "from words" if tagger else "from tags", f"{percent} ({count})", end=";"
                )
                print(f" fit {fitting:.0f} s, predict {predicting:.0f} s of CPU", flush=True)


def variants(plan: str) -> dict[str, str]:
    """The plan first, and then each change to it."""
    biases, learner = plan.split(" -> ")
    stages = biases.split(" | ")
    found = {"recommended": plan}
    for bias in RELABEL.split():
        if bias in stages:
            found[f"without {bias}"] = " | ".join(s for s in stages if s != bias) + f" -> {learner}"
        else:
            found[f"with {bias}"] = plan.replace(" | uniform", f" | {bias} | uniform")
    found |= {f"with {bias}": f"{biases} + {bias} -> {learner}" for bias in ("first_mention", "decay")}
    found["without cross"] = " | ".join(s for s in stages if not s.startswith("cross")) + f" -> {learner}"
    found["margin=0"] = plan.replace("learned(", "learned(margin=0, ")
    found["the paper's best plan"] = "r2l | recency + subject*2 | memory(5)"
    return found


def report(task: str, names: list[str], found: Evaluation) -> None:
    print(f"{task}: {len(found.cases)} cases, {found.method}")
    for name, rung in zip([*names, *found.rules], found.ladder(), strict=True):
        cells = ["{:.1f} ({:.1f}–{:.1f})".format(*(100 * x for x in (rung.value, *rung.interval)))]
        if rung.difference_interval:
            gain = rung.difference, *rung.difference_interval
            cells.append("{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * x for x in gain)))
        print(f"  {name:<30}", *cells, sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("what", choices=["scores", "folds", "ablation", "hypotheses"])
    parser.add_argument("--task", choices=FILES)
    parser.add_argument("--tagger", type=Path)
    parser.add_argument("--lexicon", type=Path)
    parser.add_argument("--cases", type=int, default=1500)
    arguments = parser.parse_args()
    for task in [arguments.task] if arguments.task else FILES:
        train, test = ([arguments.shared / "corpora" / name for name in names] for names in FILES[task])
        if arguments.what == "scores":
            scores(task, train, test, arguments)
            continue
        cases = read_cases(*train, task=task, lexicon=arguments.lexicon)
        if arguments.what == "hypotheses":
            found = search(cases[: arguments.cases], folds=FOLDS, nested=False, budget=14, jobs=1)
            print(
                task,
                found.values[found.start],
                found.best_score,
                found.best,
                *found.hypotheses or (),
                sep="\n",
            )
            continue
        plans = variants(Model(task=task).expression)
        if arguments.what == "folds":
            plans = {"recommended": plans["recommended"]}
        # The test files have too few relative pronouns to tell two plans apart.
        held_out = None if arguments.what == "folds" or task == "relpron" else read_cases(*test, like=cases)
        report(task, list(plans), evaluate(cases, *plans.values(), test=held_out, folds=FOLDS, jobs=1))


if __name__ == "__main__":
    main()
