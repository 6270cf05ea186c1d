"""What formulas cost: a plan with `derive`, `when` and `weigh` against the same, made beforehand.

usage: formulas.py [CASES]     (200,000 by default; a tenth as many are answered)
Times are processor seconds on one thread, the least of three. The votes must agree.
"""

import logging
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from biasengine import Model, Registry, read_cases
from biasengine.plugin import Batch, Proposal, hookimpl

DERIVE = "derive(gap = log(theme) - log(recipient), size = bin(theme, [2, 5]))"
WEIGHTS = (
    'when(pronoun == "yes", focus(animacy)*3, drop(animacy)) | weigh(if(@name == "gap", 4, 1 / sqrt(theme)))'
)
PREPARED = np.tile(1 / np.sqrt(np.arange(1.0, 200))[:, None], (2, 1, 8))
"""For each value of `pronoun`, and of `theme`: the weights of the eight features."""
PREPARED[0, :, 3], PREPARED[1, :, 3], PREPARED[:, :, 6] = 0, PREPARED[1, :, 3] + 3, 4


def prepared(cases: Batch) -> Proposal:
    """The weights that were made beforehand."""
    pronoun, theme = cases.column("pronoun") == "yes", cases.column("theme").numbers()
    return Proposal(PREPARED[pronoun.astype(int), theme.astype(int) - 1])


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return [prepared]


def table(count: int, seed: int, folder: Path):
    """Files of the same cases, without and with the derived columns."""
    chance = np.random.default_rng(seed)
    theme, recipient = chance.geometric(0.2, count), chance.geometric(0.4, count)
    gap, pronoun = np.log(theme) - np.log(recipient), chance.random(count) < 0.4
    columns = {
        "theme": theme,
        "recipient": recipient,
        "pronoun": np.where(pronoun, "yes", "no"),
        "animacy": chance.choice(["human", "group", "thing"], count),
        "verb": np.char.add("v", (chance.zipf(1.5, count) % 300).astype(str)),
        "noun": np.char.add("n", (chance.zipf(1.2, count) % 5000).astype(str)),
        "speaker": np.char.add("s", chance.integers(0, 400, count).astype(str)),
    }
    made = {"gap": gap, "size": np.where(theme <= 2, "<=2", np.where(theme <= 5, "2..5", ">5"))}
    form = np.where(gap + pronoun + chance.normal(size=count) > 1, "NP", "PP")
    both = []
    for own in columns, columns | made:
        rows = zip(*(column.tolist() for column in (*own.values(), form)), strict=True)
        lines = [
            ",".join([*own, "form"]),
            *(",".join(str(cell).removesuffix(".0") for cell in row) for row in rows),
        ]
        both.append(folder / f"{seed}-{len(own)}.csv")
        both[-1].write_text("\n".join(lines))
    return both


def timed(plan: str, training: Path, test: Path, registry: Registry):
    """The least seconds for reading, and for fitting and answering; and the votes."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        stored, problems = (read_cases(path, group="speaker") for path in (training, test))
        read = time.process_time()
        answers = Model(plan, jobs=1, registry=registry).fit(stored).predict(problems)
        runs.append((read - start, time.process_time() - read))
    return *np.min(runs, axis=0), [answers.votes(case) for case in range(len(problems))]


def main(count: int) -> None:
    registry = Registry.installed().copy()
    registry.register(sys.modules[__name__], "benchmark")
    with tempfile.TemporaryDirectory() as folder:
        plain, made = table(count, 0, Path(folder))
        plain_test, made_test = table(count // 10, 1, Path(folder))
        read, ours, answers = timed(f"{DERIVE} | {WEIGHTS} -> knn(5)", plain, plain_test, registry)
        read_made, theirs, expected = timed(
            "prepared -> knn(5, metric=numeric(gap))", made, made_test, registry
        )
        if answers != expected:
            raise SystemExit("the votes differ")
        print(f"formulas {ours:.2f} s, made beforehand {theirs:.2f} s: {ours / theirs:.2f} times as long")
        print(f"with reading the files: {(read + ours) / (read_made + theirs):.2f} times as long")
        cost = 'cost(if(@value in ["human", "group"] and @stored in ["human", "group"], 0.5, 1), animacy)'
        for option in "", f"metric={cost}", "unlike=speaker":
            seconds = timed(f"gain_ratio -> knn(5, {option})", plain, plain_test, registry)[1]
            print(f"{seconds:.2f} s for knn(5, {option[:40]})")


if __name__ == "__main__":
    logging.disable()
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000)
