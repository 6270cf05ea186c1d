"""The answers to many problem cases."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.cells import cell_text
from biasengine.cases.frames import FrameLibrary, to_frame, typed
from biasengine.cases.symbols import Symbols


def estimate_text(number: float) -> str:
    """A mean as an answer, without the last digits, which only rounding decides."""
    return cell_text(float(f"{number:.12g}"))


@dataclass(frozen=True, eq=False)
class Answers:
    """A prediction for each case, and the votes behind it, under the cases' own names.

    The votes of case `i` are `voted[starts[i]:starts[i + 1]]`, with the same stretch of `amounts`.
    """

    predictions: Symbols
    by_default: Bools
    """True where nothing voted, so that the task's default rule answered."""
    starts: Ints
    voted: Symbols
    amounts: Floats
    numeric: bool = False
    """Whether the predictions are estimates of numbers, as under `--regress`."""
    index: Any = None
    """If the cases were the rows of a pandas frame, its index."""
    class_type: str = "str"
    """The type that the classes had in the frame that the model was fitted on."""
    unseen: Symbols | None = None
    """Where cases are answered part by part: each one's parts, such as letters, that no stored case has."""

    def __len__(self) -> int:
        return len(self.predictions)

    @classmethod
    def of_numbers(cls, numbers: Floats, by_default: Bools) -> "Answers":
        """Answers that are these `numbers`, without votes. `by_default` marks those that nothing voted on."""
        texts, starts = Symbols.of(map(estimate_text, numbers.tolist())), np.zeros(len(numbers) + 1, np.int64)
        return cls(texts, by_default, starts, Symbols.of([]), np.zeros(0), numeric=True)

    @property
    def familiarity(self) -> Floats:
        """The logarithm of the sum of each case's votes; without any, that of the least float, about -708."""
        totals = np.bincount(np.repeat(np.arange(len(self)), np.diff(self.starts)), self.amounts, len(self))
        return np.log(np.maximum(totals, np.finfo(float).tiny))

    def votes(self, case: int) -> dict[str, float]:
        """One case's votes by class, the largest first."""
        within = slice(self.starts[case], self.starts[case + 1])
        pairs = zip(self.voted[within], self.amounts[within].tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))

    def top(self, case: int, count: int) -> dict[str, float]:
        """The votes of one case's `count` best answers: its prediction, then the others by size."""
        within = np.arange(self.starts[case], self.starts[case + 1])
        amounts, is_first = self.amounts[within], self.voted[within] == self.predictions[case]
        if len(within) > count:
            kept = is_first | (amounts >= np.partition(amounts, -count)[-count])
            within, amounts, is_first = within[kept], amounts[kept], is_first[kept]
        ranked = heapq.nsmallest(
            count, zip((~is_first).tolist(), (-amounts).tolist(), self.voted[within], strict=True)
        )
        return {answer: -amount for _, amount, answer in ranked}

    def shares(self, classes: Sequence[str]) -> Floats:
        """Cases × `classes`: each one's share of the vote. The default rule's answer has all of it."""
        wanted = Symbols.of(classes)
        table = np.zeros((len(self), len(classes) + 1))  # the last column takes all others
        cases = np.repeat(np.arange(len(self)), np.diff(self.starts))
        np.add.at(table, (cases, self.voted.places_in(wanted)), self.amounts)
        silent = np.flatnonzero(table.sum(axis=1) == 0)
        table[silent, self.predictions[silent].places_in(wanted)] = 1
        shares: Floats = table[:, :-1] / table.sum(axis=1, keepdims=True)
        return shares

    def averaged(self) -> "Answers":
        """These answers to numeric classes, each with the weighted mean of its votes as its prediction."""
        case, numbers = np.repeat(np.arange(len(self)), np.diff(self.starts)), self.voted.numbers()
        order = np.lexsort((numbers, case))  # so that the order of the stored cases cannot show in a sum
        totals = np.bincount(case, self.amounts[order], len(self))
        means = np.bincount(case, (self.amounts / totals[case] * numbers)[order], len(self))
        estimates = np.where(self.by_default, self.predictions.numbers(), means)
        return replace(self, predictions=Symbols.of(map(estimate_text, estimates.tolist())), numeric=True)

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """The answers as a data frame, with a row for each case.

        Parameters
        ----------
        library : `pandas` or `polars`. By default pandas if it is installed, and else Polars.

        Returns
        -------
        A frame with the columns `prediction`, `by_default`, and `p(CLASS)` for each class that got a vote.
        Numeric predictions are floats, and have no such shares. Others have the type of the classes of the
        training frame, if there was one. Transcriptions have `unseen` in place of the shares. A pandas
        frame has the index of the frame that was answered.
        """
        if self.numeric:
            estimates = {"prediction": self.predictions.numbers(), "by_default": self.by_default}
            return to_frame(estimates, library, self.index)
        if self.unseen is not None:
            marks = {"by_default": self.by_default, "unseen": typed(self.unseen, "str")}
            return to_frame({"prediction": typed(self.predictions, "str"), **marks}, library, self.index)
        classes = sorted({*self.voted, *self.predictions})
        shares = {f"p({name})": column for name, column in zip(classes, self.shares(classes).T, strict=True)}
        columns = {"prediction": typed(self.predictions, self.class_type), "by_default": self.by_default}
        return to_frame(columns | shares, library, self.index)

    def take(self, cases: Ints) -> "Answers":
        """The answers to some `cases`, in the order given."""
        counts = np.diff(self.starts)[cases]
        starts = np.concatenate([[0], np.cumsum(counts)])
        votes = np.repeat(self.starts[cases] - starts[:-1], counts) + np.arange(starts[-1])
        return Answers(
            self.predictions[cases],
            self.by_default[cases],
            starts,
            self.voted[votes],
            self.amounts[votes],
            self.numeric,
            None if self.index is None else self.index[cases],
            self.class_type,
            None if self.unseen is None else self.unseen[cases],
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Answers"]) -> "Answers":
        """The answers of `parts`, one after another."""
        if len(parts) == 1:
            return parts[0]
        unseen = [part.unseen for part in parts if part.unseen is not None]
        return cls(
            Symbols.concatenate([part.predictions for part in parts]),
            np.concatenate([part.by_default for part in parts]),
            np.cumsum(np.concatenate([[0], *(np.diff(part.starts) for part in parts)])),
            Symbols.concatenate([part.voted for part in parts]),
            np.concatenate([part.amounts for part in parts]),
            parts[0].numeric,
            unseen=Symbols.concatenate(unseen) if len(unseen) == len(parts) else None,
        )

    @classmethod
    def gather(cls, parts: Sequence[tuple[Ints, "Answers"]]) -> "Answers":
        """Answers that were given in parts, each with its cases' numbers, back in the cases' order."""
        numbers = np.concatenate([cases for cases, _ in parts])
        return cls.concatenate([answers for _, answers in parts]).take(np.argsort(numbers))
