"""The tagger beside Mbt, and the accuracy of what is built on it.

usage: tagging.py FOLDER [speed|accuracy] [WORDNET]
FOLDER holds corpora/ and score.py; WORDNET is WordNet's dict folder. Times are those of whole commands,
files to file, held to one core: the least of three runs.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from biasengine_plugins.tasks.pos import Pos
from biasengine_plugins.tasks.semclass import Semclass

BIASENGINE = [sys.executable, "-m", "biasengine"]
MEMORY_ALONE = {
    "pos": "ambiguity(word, [next1]) | gain_ratio | keep(word, word-classes, next1-classes, prev1, next1,"
    " prev1-tag, prev2-tag, shape, suffix2, suffix3) -> knn(k=15, metric=mvdm(least=2), vote=inverse)",
    "semclass": "ambiguity(lemma) | gain_ratio | keep(lemma, lemma-classes, category, tag, suffix3, prev1,"
    " phrase-before) -> knn(k=25, metric=mvdm(least=2), vote=inverse)",
}


def run(*command, into=os.devnull):
    """The wall time and the processor time of a command."""
    with Path(into).open("wb") as output:
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True)
        wall, after = time.perf_counter() - start, os.times()
    if done.returncode:
        sys.exit(done.stderr)
    return wall, sum(after[2:4]) - sum(before[2:4])


def sentences(path):
    for block in Path(path).read_text("utf-8").split("\n\n"):
        if words := [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]:
            yield words


def words(path):
    return [word for sentence in sentences(path) for word in sentence]


def for_mbt(path, name):
    lines = (
        "".join(f"{w[1].replace(' ', '_')} {w[3]}\n" for w in one) + "<utt>\n" for one in sentences(path)
    )
    Path(name).write_text("".join(lines), "utf-8")
    return name


def blind(gold, *options):
    run(sys.executable, SCORE, "blind", gold, *options, into="blind.conllu")
    return "blind.conllu"


def speed():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ours = min(run(*BIASENGINE, "fit", EWT["train"], "--task", "pos", "-o", "pos.model") for _ in range(3))
    theirs = run("mbtg", "-T", for_mbt(EWT["train"], "train"))
    print(f"fitting ewt: {ours[0]:.1f} s ({ours[1]:.1f} s of CPU); Mbt {theirs[0]:.1f} s")
    for gold in (EWT["test"], GUM["train"]):
        count, commands = len(words(gold)), {}
        commands["Mbt"] = "mbt", "-s", "train.settings", "-T", for_mbt(gold, "input")
        commands["biasengine"] = *BIASENGINE, "predict", "pos.model", blind(gold, "--words-only")
        runs = [{name: run(*command, into=name) for name, command in commands.items()} for _ in range(3)]
        theirs, ours = (min(times[name] for times in runs) for name in commands)
        print(
            f"{gold.name}, {count:,} words: {count / ours[0]:,.0f} a second; Mbt {count / theirs[0]:,.0f};"
            f" ratio {theirs[0] / ours[0]:.2f} (by CPU time {theirs[1] / ours[1]:.2f})"
        )
        tagged = [line.split() for line in Path("Mbt").read_text("utf-8").split("\n")]
        right = sum(cells[-1] == cells[-2] for cells in tagged if len(cells) > 3)
        agreeing = sum(a[3] == b[3] for a, b in zip(words(gold), words("biasengine"), strict=True))
        print(f"    accuracy {100 * agreeing / count:.2f}; Mbt {100 * right / count:.2f}")


def scored(label, task, training, gold, *options, words_only=False, model="model"):
    run(*BIASENGINE, "fit", *training, "--task", task, *options, "-o", model)
    run(*BIASENGINE, "predict", model, blind(gold, *["--words-only"] * words_only), into="answers.conllu")
    run(sys.executable, SCORE, task, gold, "answers.conllu", into="score")
    print(f"{task:9} {label:34}", *Path("score").read_text().split("\n")[1::-1], sep="  ", flush=True)


def other_plans(task):
    relabelling = task.recommended.partition("| uniform")[0]
    return {"the guess alone": f"{relabelling} | keep(guess)", "no linear model": MEMORY_ALONE[task.name]}


def accuracy():
    tagging = "pos", [EWT["train"]], EWT["test"]
    scored("recommended", *tagging, words_only=True, model="pos.model")
    pairs = list(zip(words(EWT["test"]), words("answers.conllu"), strict=True))
    for name, column in (("LEMMA", 2), ("FEATS", 5)):
        print(f"{name:44}  {100 * sum(a[column] == b[column] for a, b in pairs) / len(pairs):.2f}")
    for label, expression in other_plans(Pos()).items():
        scored(label, *tagging, "-e", expression, words_only=True)

    classing = "semclass", [GUM["train"]], GUM["dev"]
    scored("recommended", *classing)
    for label, expression in other_plans(Semclass()).items():
        scored(label, *classing, "-e", expression)
    if len(sys.argv) > 3:
        scored("recommended, with WordNet", *classing, "--lexicon", WORDNET)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:3] not in ([], ["speed"], ["accuracy"]):
        sys.exit(__doc__)
    FOLDER, WORDNET = Path(sys.argv[1]).resolve(), Path(sys.argv[-1]).resolve()
    SCORE = FOLDER / "score.py"
    EWT = {part: FOLDER / f"corpora/ewt/en_ewt-ud-{part}.conllu" for part in ("train", "test")}
    GUM = {part: FOLDER / f"corpora/gum/gum-{part}.conllu" for part in ("train", "dev")}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in (accuracy, speed):
            if sys.argv[2:3] in ([], [part.__name__]):
                part()
