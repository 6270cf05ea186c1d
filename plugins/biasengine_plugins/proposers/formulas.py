"""Formulas that the training cases suggest."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from biasengine.plugin import Batch, Classes, Hypothesis, Proposer, Symbols, hookimpl
from biasengine_plugins.maths.numbers import class_numbers
from biasengine_plugins.proposers._groupings import Target, best_grouping
from biasengine_plugins.proposers._interactions import Finding, conjunctions, under_conditions
from biasengine_plugins.proposers._variables import (
    Variable,
    agreements,
    arithmetic,
    column_variables,
    commonest,
    quantile_bins,
)
from biasengine_plugins.proposers._writing import Writer

_MOST_CASES, _MOST_COLUMNS, _MOST_CLASSES = 4000, 40, 12
_MOST_NUMERIC, _MOST_COMPUTED = 24, 4
_BINS_OF_A_NUMBER = 4
_LEAST_SAVING = 5
"""In bits: the odds for a hypothesis must be 32 to 1."""


class Formulas(Proposer):
    """Propose differences, sums, ratios, agreement, bins, merged values, conjunctions and conditions.

    Each is judged by its description length (Rissanen 1978): the bits that state it, and those that the
    classes then still take. The best of each kind is proposed, if it saves more than any of its columns does
    alone. It looks at no more than 4,000 cases, and at the 40 columns that tell most by themselves.
    """

    def propose(self, rows: Batch, classes: Classes) -> list[Hypothesis]:
        names = [name for name in sorted(rows.names) if "`" not in name]
        if not names or len(rows) < 2:
            return []
        # The cases go by their content, so that their order changes nothing.
        labels, weights = classes.texts(), classes.weights_or_ones()
        sample = np.lexsort((weights, labels.hashes(), rows.tiebreak(["formulas"])[:, 0]))[:_MOST_CASES]
        if classes.numeric:
            codes = quantile_bins(class_numbers(classes)[sample], _BINS_OF_A_NUMBER)
        else:
            codes = commonest(labels[sample], _MOST_CLASSES)[1]
        weights = (
            weights[sample] / max(1, weights[sample].mean()) * 1024
        ).round() / 1024  # their sums are exact
        target, bits = Target(codes, weights, np.zeros_like(codes)), math.log2(len(names))
        values = {name: rows.column(name)[sample] for name in names}
        variables = [each for name in names for each in column_variables(name, values[name], bits)]
        writer = Writer({*rows.names, *rows.carried_names, *rows.class_columns}, classes.numeric)
        return [writer.hypothesis(finding) for finding in _findings(variables, values, target)]


def _single(variable: Variable, target: Target) -> Finding:
    grouping = best_grouping(variable, target)
    kind = variable.kind if variable.kind != "column" else "merged values" if variable.words else "bins"
    return Finding(kind, [grouping], target.bits(grouping.cells) + grouping.bits)


def _plainest(finding: Finding, numeric: Sequence[Variable], target: Target) -> Finding:
    """A difference or a ratio, turned round if that is shorter: `b - a > 2` for `a - b > -3`."""
    turned = arithmetic([each for each in numeric[::-1] if each.columns[0] in finding.columns])
    others = (_single(each, target) for each in turned if each.kind == finding.kind)
    as_good = (other for other in others if other.bits <= finding.bits + 1)
    return min([finding, *as_good], key=lambda each: len(each.parts[0].text))


def _findings(variables: Sequence[Variable], values: Mapping[str, Symbols], target: Target) -> list[Finding]:
    """The findings that are worth a trial, the one with the fewest bits first."""
    plain = target.bits()
    singles = sorted((_single(variable, target) for variable in variables), key=_bits)[:_MOST_COLUMNS]
    columns = [finding.parts[0].variable for finding in singles]
    numeric = sorted([each for each in columns if not each.words][:_MOST_NUMERIC], key=variables.index)
    pairs = *arithmetic(numeric), *agreements(sorted(columns, key=variables.index), values)
    computed = sorted((_single(each, target) for each in pairs), key=_bits)
    computed[:_MOST_COMPUTED] = (_plainest(finding, numeric, target) for finding in computed[:_MOST_COMPUTED])
    saved = {name: max(0, plain - finding.bits) for finding in singles[::-1] for name in finding.columns}

    def beyond_parts(finding: Finding) -> list[float]:
        """What it saves beyond the best of its columns, and beyond all of them."""
        own = [saved.get(name, 0) for name in sorted(finding.columns) if len(finding.columns) > 1]
        return [plain - finding.bits - max(own, default=0), plain - finding.bits - sum(own)]

    helpful = [finding.parts[0].variable for finding in computed if beyond_parts(finding)[0] > 0]
    found = [
        *(finding for finding in singles if not finding.parts[0].is_column),
        *computed,
        *conjunctions(columns, target),
        *under_conditions([*columns, *helpful[:_MOST_COMPUTED]], target),
    ]
    found = sorted((finding for finding in found if beyond_parts(finding)[0] > _LEAST_SAVING), key=_bits)
    best = list({finding.kind: finding for finding in reversed(found)}.values())
    # What adds most to a plan that has all the columns already is what they cannot tell one by one.
    joint = (finding for finding in found if len(finding.columns) > 1)
    best += sorted(joint, key=lambda finding: -beyond_parts(finding)[1])[:1]
    kept: list[Finding] = []
    for finding in sorted(best, key=_bits):
        if not any(finding.columns <= better.columns or better.columns < finding.columns for better in kept):
            kept.append(finding)
    return kept


def _bits(finding: Finding) -> float:
    return round(finding.bits, 4)


@hookimpl
def biasengine_proposers() -> list[object]:
    return [Formulas]
