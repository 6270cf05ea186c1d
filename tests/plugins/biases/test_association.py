import numpy as np
import pytest
from scipy.stats import chi2_contingency, entropy

from biasengine.plugin import Batch, Classes, Symbols
from biasengine_plugins.biases.association import ChiSquare, GainRatio, InfoGain, SharedVariance
from biasengine_plugins.maths import association

BIASES = [InfoGain, GainRatio, ChiSquare, SharedVariance]


def weights(bias, rows, labels):
    return bias.apply(bias.fit(rows, Classes.plain(Symbols.of(labels))), rows).weights


@pytest.mark.parametrize("cells", [0, 10**7])
def test_the_statistics_are_scipys(cells, monkeypatch):
    monkeypatch.setattr(association, "_MOST_CELLS_VISITED", cells)
    values, labels = np.random.default_rng(0).integers(0, [[6], [3]], (2, 80))
    counts = np.zeros((6, 3))
    np.add.at(counts, (values, labels), 1)
    split = entropy(counts.sum(axis=1), base=2)
    gain = split + entropy(counts.sum(axis=0), base=2) - entropy(counts.ravel(), base=2)
    chi = chi2_contingency(counts).statistic
    found = [weights(bias(), Batch.from_columns({"f": values}), labels)[0] for bias in BIASES]
    assert found == pytest.approx([gain, gain / split, chi, chi / 80 / 2])


@pytest.mark.parametrize("bias", BIASES)
def test_a_feature_that_says_nothing_has_no_weight(bias):
    rows = Batch.from_columns({"constant": ["c"] * 21, "independent": list("abcdefg") * 3})
    assert weights(bias(), rows, list("xyz") * 7) == [0, 0]


def test_numbers_are_binned_by_value_and_not_as_text():
    rows = Batch.from_columns({"n": ["9", "10", "2", "100", "1e3"]})
    assert weights(InfoGain(numeric=("n",), bins=2), rows, list("aaabb")) == pytest.approx(
        [entropy([3, 2], base=2)]
    )


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("bins", [2, 5, 7, 50])
def test_weights_left_out_are_those_of_a_fit_without_the_case(bias, bins):
    draw = np.random.default_rng(bins)
    columns = {"few": draw.integers(0, 3, 40), "n": draw.integers(0, 50, 40), "one": np.arange(40) == 0}
    rows, labels = Batch.from_columns(columns), np.append(draw.integers(0, 2, 39), 2)
    bias = bias(numeric=("n",), bins=bins)
    found = bias.apply_left_out(rows, Classes.plain(Symbols.of(labels))).weights
    for case in range(40):
        others = np.arange(40) != case
        assert found[case] == pytest.approx(weights(bias, rows.take(others), labels[others]), abs=1e-9)
