"""One plan's figures class by class."""

from collections import Counter
from collections.abc import Sequence

from biasengine.cases.casebase import CaseBase
from biasengine.evaluation.results import Result
from biasengine.report.blocks import Table, percent

_MOST_IN_A_MATRIX, _MOST_IN_A_TABLE = 20, 200


class Confusion:
    """How often each class got each answer. Of several right answers, the class is the one that was given."""

    def __init__(self, cases: CaseBase, result: Result) -> None:
        firsts = [label[0] if label else "(out of reach)" for label in cases.classes.labels]
        answers = result.answers.predictions.tolist()
        triples = zip(cases.classes.codes.tolist(), answers, result.right.tolist(), strict=True)
        classes = [answer if right else firsts[code] for code, answer, right in triples]
        self.pairs = Counter(zip(classes, answers, strict=True))
        self.actual, self.answered = Counter(classes), Counter(answers)
        self.names = sorted({*classes, *answers}, key=lambda name: (-self.actual[name], name))
        """The commonest first."""

    def figures(self) -> Table:
        """Precision, recall and F1 for each of the commoner classes."""

        def share(part: int, whole: int) -> str:
            return percent(part / whole) if whole else "–"

        rows = []
        for name in self.names[:_MOST_IN_A_TABLE]:
            hits, actual, answered = self.pairs[name, name], self.actual[name], self.answered[name]
            scores = share(hits, answered), share(hits, actual), share(2 * hits, actual + answered)
            rows.append([name, f"{actual:,}", f"{answered:,}", *scores])
        return Table(("class", "cases", "answered", "precision", "recall", "F1"), rows, range(1, 6))

    def matrix(self) -> tuple[Sequence[str], list[list[int]]]:
        """Names, and counts as classes × answers. The rarer classes share the last row and column."""
        names = list(self.names)
        place = {name: min(number, _MOST_IN_A_MATRIX) for number, name in enumerate(names)}
        if len(names) > _MOST_IN_A_MATRIX + 1:
            names[_MOST_IN_A_MATRIX:] = [f"({len(names) - _MOST_IN_A_MATRIX} others)"]
        counts = [[0] * len(names) for _ in names]
        for (actual, answer), count in self.pairs.items():
            counts[place[actual]][place[answer]] += count
        return names, counts
