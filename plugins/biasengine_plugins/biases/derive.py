"""Features that formulas compute."""

import numpy as np

from biasengine.plugin import Batch, Classes, Computed, Feature, Floats, Formula, State, Symbols, hookimpl


class Derive:
    """Add or replace features, each computed by a formula: `derive(gap = log(theme) - log(recipient))`.

    They are made in order, so a later formula may read an earlier feature. A condition gives `true` or
    `false`. A formula that gives numbers makes a numeric feature: learned weights cut it into bins, and
    `numeric` measures it, unless a metric lists it by name or a metric for numbers measures all features.
    """

    learns = False
    uses_case_weights = True

    def __init__(self, /, **features: Formula) -> None:
        self.features = features

    def fit(self, cases: Batch, classes: Classes) -> State:
        states, read = [], {name for formula in self.features.values() for name in formula.names}
        for name, formula in self.features.items():
            states.append(formula.fit(cases, weights=classes.weights))
            if name in read:
                cases = _with(cases, {name: formula.evaluate(cases, state=states[-1])})
        return states

    def apply(self, state: State, cases: Batch) -> Batch:
        for (name, formula), own in zip(self.features.items(), state, strict=True):
            cases = _with(cases, {name: formula.evaluate(cases, state=own)})
        return cases


class Recode:
    """Replace each value of some features by a formula of `@value`: `recode(lower(@value), "word*")`.

    A function such as `zscore` learns from each feature apart. Numbers count as they do under `derive`.
    """

    learns = False
    uses_case_weights = True

    def __init__(self, formula: Formula, *features: Feature) -> None:
        self.formula, self.features = formula, features

    def _values(self, cases: Batch) -> dict[str, dict[str, Symbols | Floats]]:
        """For each chosen feature, what the formula is supplied with."""
        chosen = (
            name for name, named in zip(cases.names, cases.select(*self.features), strict=True) if named
        )
        columns = {name: cases.column(name) for name in chosen}
        return {
            name: {"value": own.numbers() if name in cases.numeric else own} for name, own in columns.items()
        }

    def fit(self, cases: Batch, classes: Classes) -> State:
        return {
            name: self.formula.fit(cases, own, classes.weights) for name, own in self._values(cases).items()
        }

    def apply(self, state: State, cases: Batch) -> Batch:
        results = {}
        for name, own in self._values(cases).items():
            # A feature that no training case has is fitted on no case, so that the batch does not show.
            fitted = state.get(name) or self.formula.fit(cases.take(slice(0)), {"value": own["value"][:0]})
            results[name] = self.formula.evaluate(cases, own, fitted)
        recoded = _with(cases, results)
        return recoded.replace(codes=np.where(cases.applies, recoded.codes, 0))


def _with(cases: Batch, results: dict[str, Computed]) -> Batch:
    """`cases` with some features added or replaced."""
    numeric = [name for name in cases.numeric if name not in results]
    numeric += [name for name, result in results.items() if result.kind == "number"]
    wider = cases.with_columns(list(dict.fromkeys([*cases.names, *results])))
    changed = wider.with_values({name: result.texts() for name, result in results.items()})
    return changed.replace(numeric=tuple(numeric))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Derive, Recode]
