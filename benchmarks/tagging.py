"""The tagger beside Mbt, and the accuracy of what is built on it.

usage: tagging.py FOLDER [speed|accuracy] [WORDNET]
FOLDER holds corpora/ and score.py; WORDNET is WordNet's dict folder. Times are the processor times of whole
commands, files to file, held to one core: the least of $RUNS runs, by default three.
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from seqeval.metrics import f1_score

from biasengine_plugins.text.tasks.pos import Pos
from biasengine_plugins.text.tasks.semclass import Semclass
from biasengine_plugins.text.tasks.sequence import Sequence

WORDS = 200_000
BIASENGINE = [sys.executable, "-m", "biasengine"]
MEMORY_ALONE = {
    "pos": "ambiguity(word, [next1]) | gain_ratio | keep(word, word-classes, next1-classes, prev1, next1,"
    " prev1-tag, prev2-tag, shape, suffix2, suffix3) -> knn(k=15, metric=mvdm(least=2), vote=inverse)",
    "semclass": "ambiguity(lemma) | gain_ratio | keep(lemma, lemma-classes, category, tag, suffix3, prev1,"
    " phrase-before) -> knn(k=25, metric=mvdm(least=2), vote=inverse)",
    "sequence": "ambiguity(word, [next1]) | gain_ratio | keep(word, word-classes, next1-classes, prev1,"
    " next1, prev1-tag, shape, next1-shape, suffix3) -> knn(k=15, vote=inverse)",
}


def run(*command, into=os.devnull):
    """The processor time of a command."""
    with Path(into).open("wb") as output:
        before = os.times()
        done = subprocess.run(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return sum(os.times()[2:4]) - sum(before[2:4])


def sentences(path):
    for block in Path(path).read_text("utf-8").split("\n\n"):
        if words := [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]:
            yield words


def words(path):
    return [word for sentence in sentences(path) for word in sentence]


def tokens(path):
    """The sentences of a file with a token to a line."""
    blocks = Path(path).read_text("utf-8").split("\n\n")
    return [[line.split() for line in block.splitlines()] for block in blocks if block.strip()]


def enough(text):
    """Sentences of about `WORDS` words. A shorter text is repeated."""
    totals = itertools.accumulate(map(len, itertools.cycle(text)))
    return [one for one, _ in zip(itertools.cycle(text), itertools.takewhile(lambda n: n <= WORDS, totals))]


def written(name, text, line, end="\n"):
    Path(name).write_text("".join("".join(map(line, sentence)) + end for sentence in text), "utf-8")
    return name


def blind(gold, *options):
    run(sys.executable, SCORE, "blind", gold, *options, into="blind.conllu")
    return "blind.conllu"


def race(task, training, tests, line, form, label):
    """Fit both taggers to `training`, and time them on each of `tests`. `form` and `label` are columns."""

    def for_mbt(name, text):
        return written(name, text, lambda word: f"{word[form].replace(' ', '_')} {word[label]}\n", "<utt>\n")

    ours = run(*BIASENGINE, "fit", written("ours", training, line), "--task", task, "-o", "model")
    print(f"{task}: fitting {ours:.1f} s; Mbt {run('mbtg', '-T', for_mbt('train', training)):.1f} s")
    for name, text in tests.items():
        commands = (
            ("mbt", "-s", "train.settings", "-T", for_mbt("input", enough(text))),
            (*BIASENGINE, "predict", "model", written("ours", enough(text), line)),
        )
        runs = [[run(*command) for command in commands] for _ in range(int(os.environ.get("RUNS", 3)))]
        theirs, ours = map(min, zip(*runs, strict=True))
        print(f"    {name}: {ours:.1f} s; Mbt {theirs:.1f} s; {theirs / ours:.2f} times as fast", flush=True)


def speed():
    os.environ["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package has its bytecode
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ewt, gum = list(sentences(EWT["train"])), [*sentences(GUM["train"]), *sentences(GUM["dev"])]
    texts = {"gum": gum, "the training text": ewt}
    race("pos", ewt, texts, lambda word: "\t".join([*word[:6], *"____"]) + "\n", 1, 3)
    training, first, second = (tokens(ENTITIES / f"esp.{part}") for part in ("train", "testa", "testb"))
    texts = {"esp.testa and esp.testb, twice": first + second, "the training text": training}
    race("sequence", training, texts, lambda word: " ".join(word) + "\n", 0, 2)


def spans(label, *options):
    run(*BIASENGINE, "fit", ENTITIES / "esp.train", "--task", "sequence", *options, "-o", "model")
    run(*BIASENGINE, "predict", "model", ENTITIES / "esp.testb", into="answers")
    sides = ([[word[side] for word in one] for one in tokens("answers")] for side in (-2, -1))
    print(f"sequence  {label:34}  {100 * f1_score(*sides):.2f}  span F1", flush=True)


def scored(label, task, training, gold, *options, words_only=False, model="model"):
    run(*BIASENGINE, "fit", *training, "--task", task, *options, "-o", model)
    run(*BIASENGINE, "predict", model, blind(gold, *["--words-only"] * words_only), into="answers.conllu")
    run(sys.executable, SCORE, task, gold, "answers.conllu", into="score")
    print(f"{task:9} {label:34}", *Path("score").read_text().split("\n")[1::-1], sep="  ", flush=True)


def other_plans(task):
    relabelling = task.recommended.partition("| uniform")[0]
    return {"the guess alone": f"{relabelling} | keep(guess)", "no linear model": MEMORY_ALONE[task.name]}


def accuracy():
    spans("recommended")
    for label, expression in other_plans(Sequence()).items():
        spans(label, "-e", expression)

    scored("recommended, with gum train", "pos", [EWT["train"], GUM["train"]], EWT["test"], words_only=True)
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
    ENTITIES = FOLDER / "corpora/entities"
    EWT = {part: FOLDER / f"corpora/ewt/en_ewt-ud-{part}.conllu" for part in ("train", "test")}
    GUM = {part: FOLDER / f"corpora/gum/gum-{part}.conllu" for part in ("train", "dev")}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in (accuracy, speed):
            if sys.argv[2:3] in ([], [part.__name__]):
                part()
