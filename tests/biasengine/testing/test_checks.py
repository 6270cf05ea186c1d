import itertools
import random

import numpy as np
import pytest

from biasengine import Registry
from biasengine.plugin import Batch, Proposal, Relabelled, StoredCases
from biasengine.testing import BiasCheckError, check_bias, checks

BUILT_IN = [offer.qualified for offer in Registry.installed().offers("relabel", "weight", "discard", "case")]
CALLS = itertools.count()


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_passes(name):
    assert checks.DETERMINISTIC in check_bias(name)


@pytest.mark.parametrize("name", ["primacy", "familiarity"])
def test_the_examples_pass(cli, request, name):
    file = request.config.rootpath / "examples" / f"biasengine-{name}" / f"biasengine_{name}.py"
    assert f"{name} passes" in cli("plugins", "check", name, "--plugin", file).out


def by_chance(cases):
    return Proposal(random.random())


def counting(cases):
    return Proposal(next(CALLS))


def writing(cases):
    cases.codes[0, 0] = 0
    return Proposal(1)


def forcing(cases):
    cases.codes.setflags(write=True)
    cases.codes[0] = 0
    return Proposal(1)


def peeking(cases):
    return Proposal(1, where=cases.classes == "s")


def asking(cases, classes):
    return Proposal(1)


class Memorising:
    def fit(self, cases, classes):
        return {str(key): int(code) for key, code in zip(cases.fingerprint, classes.codes, strict=True)}

    def apply(self, state, cases: Batch) -> Relabelled:
        return Relabelled(cases.with_features({"told": [state.get(str(key)) for key in cases.fingerprint]}))


def infinite(cases):
    return Proposal(np.inf, where=cases.order == 3)


def raising(cases, weights):
    return weights + 1


def by_batch(cases):
    return Proposal(cases.present.sum(axis=0))


def by_column(cases):
    return Proposal(np.arange(len(cases.names)) == 0)


def above_median(cases):
    numbers = cases.values.numbers()
    return Proposal(2, where=numbers > np.median(numbers, axis=0))


def longest(cases):
    lengths = np.nan_to_num(cases.attribute("length").numbers())
    return Proposal(2, where=lengths > lengths.mean(axis=0))


class Unstorable:
    def fit(self, cases, classes):
        return {1, 2}

    def apply(self, state, cases):
        return Proposal(len(state))


def careless(cases):
    return 1


@pytest.mark.parametrize(
    ("bias", "rule"),
    [
        (by_chance, checks.DETERMINISTIC),
        (counting, checks.DETERMINISTIC),
        (writing, checks.UNTOUCHED),
        (forcing, checks.UNTOUCHED),
        (peeking, checks.BLIND),
        (asking, checks.BLIND),
        (Memorising, checks.BLIND),
        (infinite, checks.FINITE),
        (raising, checks.LOWERS),
        (by_batch, checks.INDEPENDENT),
        (by_column, checks.INDEPENDENT),
        (above_median, checks.INDEPENDENT),
        (longest, checks.INDEPENDENT),
        (Unstorable, checks.STORABLE),
        (careless, checks.RUNS),
    ],
)
def test_each_rule_catches_a_wrong_bias(bias, rule):
    with pytest.raises(BiasCheckError) as caught:
        check_bias(bias)
    assert caught.value.rule == rule


def first_ten(cases: StoredCases):
    return np.arange(len(cases)) < 10


def ageing(cases: StoredCases):
    return cases.age < 10


def by_lot(cases: StoredCases):
    return np.array([random.random() for _ in range(len(cases))])


def negative(cases: StoredCases):
    return -cases.weights


def overwriting(cases: StoredCases):
    cases.weights[0] = 1
    return cases.weights


class Misspelt:
    def fit(self, cases, classes):
        return None

    def apply(self, state, cases):
        return Proposal(1)

    def apply_leftout(self, cases, classes):
        return Proposal(1)


@pytest.mark.parametrize(
    ("bias", "rule"),
    [
        (first_ten, checks.ORDERLESS),
        (ageing, checks.ORDERLESS),
        (by_lot, checks.DETERMINISTIC),
        (negative, checks.FINITE),
        (overwriting, checks.UNTOUCHED),
        (Misspelt, checks.SPELT),
    ],
)
def test_a_wrong_bias_on_stored_cases_or_a_misspelt_method_is_caught(bias, rule):
    with pytest.raises(BiasCheckError) as caught:
        check_bias(bias)
    assert caught.value.rule == rule


SLOW = """
import numpy as np
from biasengine.plugin import Proposal, hookimpl

def slow(cases):
    times = cases.with_columns(["ms"]).values.numbers()
    return Proposal(2, where=times > np.median(times))

@hookimpl
def biasengine_weight_biases():
    return [slow]
"""


def test_a_bias_is_checked_on_the_users_own_data(cli, tmp_path):
    (tmp_path / "p.py").write_text(SLOW)
    (tmp_path / "t.csv").write_text("kind,ms\n" + "".join(f"{'ab'[n % 2]},{n * 7}\n" for n in range(900)))
    check = "plugins", "check", "--plugin", "p.py", "--data", "t.csv", "--class", "kind"
    assert checks.INDEPENDENT in cli(*check, "slow", code=2).err
    assert "passes" in cli(*check, "gain_ratio").out
