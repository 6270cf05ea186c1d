"""The weights that the flags ask for, and TiMBL's files of weights."""

import math
from collections.abc import Sequence

from biasengine.plugin import CaseBase, InputError, Source, write_whole
from biasengine_plugins.maths.association import Counts, first_seen, ranks
from biasengine_plugins.timbl._flags import WEIGHTINGS

BIASES = {"gr": "gain_ratio", "ig": "info_gain", "sv": "shared_variance", "x2": "chi_square"}


class Statistics:
    """Of the training cases. `letters` has each feature's metric."""

    def __init__(self, cases: CaseBase, letters: Sequence[str], bins: int) -> None:
        self._letters, self._tables = letters, []
        labels = first_seen(cases.classes.codes)[cases.classes.codes]
        for column, letter in enumerate(letters):
            counts = Counts.of(ranks(cases.batch.values[:, column], letter == "N", as_seen=True), labels)
            self._tables.append(counts.binned(bins) if letter == "N" else counts)

    def weights(self, kind: str) -> list[float]:
        return [
            0.0 if letter == "I" else 1.0 if kind == "nw" else getattr(table, BIASES[kind])()
            for letter, table in zip(self._letters, self._tables, strict=True)
        ]

    def save(self, path: str) -> None:
        first = self._tables[0]
        lines = [f"# DB Entropy: {first.entropy() + 0.0:g}", f"# Classes: {len(first.by_label)}"]
        lines.append(f"# Lines of data: {first.total:.0f}")
        for kind in ("nw", *BIASES):
            lines += f"# {kind}", "# Fea.\tWeight"
            for number, (letter, weight) in enumerate(zip(self._letters, self.weights(kind), strict=True), 1):
                lines.append(f"{number}\t{'Ignore' if letter == 'I' else format(weight, '.15g')}")
            lines.append("#")
        with write_whole(path) as file:
            file.write("".join(f"{line}\n" for line in lines).encode())


def load(path: str, kind: str, features: int) -> list[float]:
    """The weights under the heading `# kind`; or all of a file that has no such headings."""
    sections: dict[str, dict[int, float]] = {"": {}}
    section = sections[""]
    for number, line in enumerate(Source(path).lines(), 1):
        words = line.split()
        if len(words) == 2 and words[0] == "#" and words[1] in (*WEIGHTINGS, "sd"):
            section = sections.setdefault(words[1], {})
        elif words and not words[0].startswith("#"):
            try:
                first, second = words
                feature, weight = int(first), 0.0 if second == "Ignore" else float(second)
            except ValueError:
                feature, weight = 0, 0.0
            if not (1 <= feature <= features and 0 <= weight < math.inf) or feature in section:
                hint = f"A line holds a feature's number, from 1 to {features}, once, and a weight from 0 up."
                raise InputError("this is no weight", hint, file=path, line=number)
            section[feature] = weight
    section = sections.get(kind, sections[""])
    if missing := [feature for feature in range(1, features + 1) if feature not in section]:
        hint = f"Give one for each of the {features} features; -W writes such a file."
        raise InputError(f"has no `{kind}` weight for feature {missing[0]}", hint, file=path)
    return [section[feature] for feature in range(1, features + 1)]
