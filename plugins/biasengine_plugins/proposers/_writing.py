"""A finding, written in the language."""

import itertools

from biasengine.plugin import Hypothesis, show_value
from biasengine_plugins.proposers._groupings import Grouping
from biasengine_plugins.proposers._interactions import Finding

_NAMES = {
    "difference": "gap",
    "sum": "total",
    "ratio": "ratio",
    "agreement": "same",
    "bins": "band",
    "merged values": "kind",
    "conjunction": "together",
    "exclusive or": "either",
}


class Writer:
    """Writes hypotheses. Their new features get names that are not yet `taken`."""

    def __init__(self, taken: set[str], regress: bool) -> None:
        self._taken, self._regress = taken, regress

    def hypothesis(self, finding: Finding) -> Hypothesis:
        """The hypothesis that states a `finding`."""
        about, first = f"{finding.kind}: {', '.join(sorted(finding.columns))}", finding.parts[0]
        if finding.kind == "condition":
            return self._conditional(about, *finding.parts)
        formula, learner = first.text, ""
        if finding.kind == "conjunction":
            formula = f"join({', '.join(p.variable.text if p.is_column else p.text for p in finding.parts)})"
        elif finding.kind == "exclusive or":
            formula = " != ".join(f"({part.text})" for part in finding.parts)
        elif self._regress and finding.kind in ("difference", "sum", "ratio"):
            # Bins would lose what a number can tell.
            formula, learner = first.variable.text, " -> knn(k=7)"
        stage = f"derive({(name := self._name(_NAMES[finding.kind]))} = {formula})"
        return Hypothesis(about, stage, f"{stage} | keep({name}){learner}")

    def _name(self, wanted: str) -> str:
        names = (f"{wanted}{number if number > 1 else ''}" for number in itertools.count(1))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name

    def _conditional(self, about: str, condition: Grouping, true: Grouping, false: Grouping) -> Hypothesis:
        derived: dict[str, str] = {}

        def features(part: Grouping, wanted: str) -> list[str]:
            if part.size < 2:
                return []
            is_plain = part.variable.words and part.variable.kind == "column"
            if part.is_column or (is_plain and part is not condition):
                return [show_value(part.variable.columns[0])]
            derived[name := self._name(wanted)] = part.text
            return [name]

        shared = features(condition, "condition")
        kept = [f"keep({', '.join(shared + features(part, 'band'))})" for part in (true, false)]
        alone = (
            f"when({next(iter(derived)) if not condition.is_column else condition.text}, {', '.join(kept)})"
        )
        if derived:
            alone = f"derive({', '.join(f'{name} = {text}' for name, text in derived.items())}) | {alone}"
        # Among other features, each side's own are dropped on the other side.
        drops = [
            f"drop({', '.join(map(show_value, part.variable.columns))})"
            for part in (false, true)
            if part.size > 1
        ]
        test = condition.text if false.size > 1 else f"not({condition.text})"
        return Hypothesis(about, f"when({test}, {', '.join(drops)})", alone)
