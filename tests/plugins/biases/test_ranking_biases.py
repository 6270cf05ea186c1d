"""Each bias on a worked case."""

import json

import pytest
import yaml

from biasengine import Case, CaseBase, Model
from biasengine_plugins.biases.rates import Rates
from biasengine_plugins.text.biases.lexical_preference import LexicalPreference

# "Ann slept. She met the sons of the colonel in town, who…"
CASE = {
    "constituents": {
        "c1-s": {"value": "name", "role": "s", "back": 1, "number": "Sing", "gender": "Fem"},
        "c1-v": {"value": "exists", "back": 1},
        "s": {"value": "human", "role": "s", "upos": "PRON", "number": "Sing", "gender": "Fem"},
        "v": {"value": "exists", "lemma": "meet"},
        "do": {"value": "human", "role": "do", "number": "Plur", "word": 4},
        "do-pp1": {"value": "human", "prep": "of", "number": "Sing"},
        "do-pp2": {"value": "place", "prep": "in", "number": "Sing"},
    },
    "context": {"prev1": "comma"},
    "features": {"focus-number": "Plur", "focus-wants": "human", "focus-prep": "of"},
    "class": "do",
}
for long in CASE["constituents"].values():
    long["focus-role"] = "s"


@pytest.fixture
def apply(cli, tmp_path):
    def run(expression, cases=(CASE,)):
        copies = json.loads(json.dumps(list(cases)))
        (tmp_path / "c.yaml").write_text(yaml.safe_dump({"format": 1, "cases": copies}, sort_keys=False))
        return json.loads(cli("apply", "c.yaml", "-e", expression, "--json").out)

    return run


def column(rows, name):
    return " ".join(row["features"][name] or "-" for row in rows)


def test_candidates_makes_a_row_for_each_constituent_and_for_none(apply):
    rows = apply("candidates")
    assert column(rows, "position") == "none 7 6 5 4 3 2 1"
    assert column(rows, "type") == "none np v np v np pp pp"
    assert [row["class"] for row in rows] == [["no"]] * 5 + [["yes"]] + [["no"]] * 2
    none = {name: value for name, value in rows[0]["features"].items() if value not in (None, "none")}
    assert none == {"prev1": "comma", "focus-role": "s", **CASE["features"]}
    assert "word" not in rows[0]["features"]
    assert len(apply("candidates(none=false)")) == 7


@pytest.mark.parametrize(
    ("bias", "feature", "values", "site", "position"),
    [
        ("right_association", "lowest", "n4 v2 n4 v1 n3 n2 n1", "lowest-site", "1"),
        ("minimal_attachment", "nodes", "closed closed closed 0 1 2 3", "minimal-site", "4"),
        ("parallelism", "parallel", "role no role no no prep no", "parallel-site", "2"),
        ("agreement", "same-number", "no unknown no unknown yes no no", "agreeing-site", "3"),
        ("agreement", "same-animacy", "unknown no yes no yes yes no", "agreeing-site", "3"),
        ("centering", "center", "1 - 1 - 2 3 4", "center-site", "5"),
        (
            "centering",
            "transition",
            "continue - continue - smooth-shift smooth-shift smooth-shift",
            "center-site",
            "5",
        ),
    ],
)
def test_a_bias_describes_each_site_before_or_after_candidates(apply, bias, feature, values, site, position):
    assert column(apply(f"candidates(none=false) | {bias}"), feature) == values
    assert column(apply(f"{bias} | candidates(none=false)"), feature) == values
    assert column(apply(bias), site) == position


def test_first_mention_weighs_each_sentences_first_phrase(apply):
    weights = apply("first_mention(3)")[0]["weights"]
    assert {name for name, weight in weights.items() if weight == 3} == {"c1-s", "s"}
    assert [row["weights"]["value"] for row in apply("candidates | first_mention")] == [
        1,
        2,
        1,
        2,
        1,
        1,
        1,
        1,
    ]


def test_decay_fades_with_distance(apply):
    weights = apply("decay(1)")[0]["weights"]
    assert [weights[name] for name in ("prev1", "do-pp2", "do", "focus-prep")] == [1, 1 / 2, 1 / 4, 1]


def test_cross_joins_values_and_keeps_different_pairs_apart(apply):
    pairs = [("a&", "b"), ("a", "&b"), ("a", None), (None, None)]
    cases = [{"features": {"x": x or "", "y": y or "", "z": "1"}, "class": "c"} for x, y in pairs]
    rows = apply('cross(x, y) | cross(z, ["*"])', cases)
    assert column(rows, "x&y") == "a\\&&b a&\\&b a& -"
    assert set(rows[0]["features"]) == {"x", "y", "z", "x&y", "z&x", "z&y"}


def attaching(verb, noun, answer):
    long = {"v": {"value": "exists", "lemma": verb}, "do": {"value": "entity", "lemma": noun}}
    return Case(constituents=long, context={"focus": "on"}, class_=answer)


def as_stored(bias, cases):
    base = CaseBase.of(cases)
    classes = base.classes.tidied()
    return bias.apply_stored(bias.fit(base.batch, classes), base.batch, classes)


def test_lexical_preference_is_learned_and_taken_out_of_fold():
    stored = [attaching("put", f"n{i}", "v") for i in range(10)]
    stored += [attaching(f"v{i}", "book", "do") for i in range(10)]
    preference = as_stored(LexicalPreference(), stored).attribute("preference").numbers()
    assert min(*preference[:10, 0], *preference[10:, 1]) >= 1.5
    assert {*preference[:10, 1], *preference[10:, 0]} == {0}  # a word seen once cannot read its own class

    unseen = [attaching("put", "cup", None), attaching("buy", "book", None)]
    for plan in (
        "candidates | lexical_preference | keep(preferred)",
        "lexical_preference | keep(preferred-site)",
    ):
        model = Model(f'{plan} | keep("preferred*")').fit(stored)
        assert model.predict(unseen).predictions.tolist() == ["v", "do"]


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_rates_describe_a_value_by_the_other_cases_only(classes):
    cases = [Case(features={"id": f"{c}{i}", "word": c * 2}, class_=c) for c in classes for i in range(12)]
    rows = as_stored(Rates("id", "word"), cases)
    assert not rows.column("id-rate").present.any()
    rates = rows.column("word-rate").tolist()
    assert all(rate.startswith("-" if classes == "ab" else "a&") for rate in rates[:12])
    assert not set(rates[:12]) & set(rates[12:])
