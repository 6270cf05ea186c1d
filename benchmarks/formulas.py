"""What formulas cost: a plan with `derive`, `when` and `weigh` against the same, made beforehand.

usage: formulas.py [CASES]     (200,000 by default; a tenth as many are answered)
Times are processor seconds on one thread, the least of seven. The votes must agree.
"""

import logging
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np

from biasengine import Model, Registry, read_cases
from biasengine.plugin import Batch, Proposal, hookimpl

DERIVE = "derive(gap = log(theme) - log(recipient), size = bin(theme, [2, 5]))"
WEIGHTS = (
    'when(pronoun == "yes", focus(animacy)*3, drop(animacy)) | weigh(if(@name == "gap", 4, 1 / sqrt(theme)))'
)
SCANNED = 200
"""How many cases the plain scan answers, to check the index."""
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


def timed(plan: str, training: Path, test: Path, registry: Registry, count: int | None = None):
    """The seconds for reading, fitting and answering the first `count` cases; and their votes."""
    times = [time.process_time()]
    stored, problems = (read_cases(path, group="speaker") for path in (training, test))
    times.append(time.process_time())
    model = Model(plan, jobs=1, registry=registry).fit(stored)
    times.append(time.process_time())
    answers = model.predict(problems := problems.take(slice(count)))
    return np.diff([*times, time.process_time()]), [answers.votes(case) for case in range(len(problems))]


def main(count: int) -> None:
    registry = Registry.installed().copy()
    registry.register(sys.modules[__name__], "benchmark")
    with tempfile.TemporaryDirectory() as folder:
        plain, made = zip(table(count, 0, Path(folder)), table(count // 10, 1, Path(folder)), strict=True)
        jobs = (f"{DERIVE} | {WEIGHTS} -> knn(5)", *plain), ("prepared -> knn(5, metric=numeric(gap))", *made)
        rounds = [[timed(*job, registry) for job in jobs] for _ in range(7)]
        if rounds[0][0][1] != rounds[0][1][1]:
            raise SystemExit("the votes differ")
        ours, theirs = np.min([[seconds for seconds, _ in runs] for runs in rounds], axis=0)
        print(f"reading, fitting, answering: formulas {ours.round(2)}, made beforehand {theirs.round(2)}")
        whole, later = (ours[first:].sum() / theirs[first:].sum() for first in (0, 1))
        print(f"{whole:.2f} times as long; {later:.2f} without the reading")
        cost = 'cost(if(@value in ["human", "group"] and @stored in ["human", "group"], 0.5, 1), animacy)'
        for option in "", f"metric={cost}", "unlike=speaker":
            job = f"gain_ratio -> knn(5, {option})", *plain, registry
            indexed, votes = timed(*job)
            with (
                mock.patch("biasengine.store.segment.worth_indexing", return_value=False),
                mock.patch("biasengine.store.rows.INDEXED_AT_ONCE", count + 1),
            ):
                scanned, expected = timed(*job, SCANNED)
            if votes[:SCANNED] != expected:
                raise SystemExit(f"the index and the scan differ under {option}")
            faster = scanned[2] / SCANNED / (indexed[2] / len(votes))
            print(f"knn(5, {option[:14]}): {indexed[2]:.2f} s, {faster:.0f} times as fast as the scan")


if __name__ == "__main__":
    logging.disable()
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000)
