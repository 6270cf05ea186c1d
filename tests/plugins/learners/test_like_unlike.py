import random
from dataclasses import replace

import pytest

from biasengine import BiasEngineError, Case, Model, evaluate
from biasengine.store import segment


def table(size, seed, weighted=False):
    draw = random.Random(seed)
    return [
        Case(
            features={
                name: draw.choice([*"pqrs"[:count], None])
                for name, count in zip("abc", (2, 3, 4), strict=True)
            },
            class_=draw.choice("xyz"),
            document=draw.choice(["", "one", "one", "one", "two", f"rare{draw.randrange(30)}"]),
            id=f"{seed}-{number}",
            weight=draw.choice([0.5, 1, 3]) if weighted else 1,
        )
        for number in range(size)
    ]


def shares(one, other, column):
    ours, theirs = (case.features.get(column, case.document) for case in (one, other))
    return bool(ours) and ours == theirs


def votes_among(stored, problem, settings, allowed):
    kept = [case for case in stored if allowed(case, problem)]
    return Model(f"uniform -> knn({settings})").fit(kept).classify(problem).votes if kept else {}


RULES = {
    "like=a": lambda one, other: shares(one, other, "a"),
    "unlike=a": lambda one, other: not shares(one, other, "a"),
    "like=document": lambda one, other: shares(one, other, "document"),
    "unlike=document": lambda one, other: not shares(one, other, "document"),
    "like=b, unlike=document": lambda one, other: (
        shares(one, other, "b") and not shares(one, other, "document")
    ),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("settings", "weighted", "index"),
    [("k=3", False, True), ("k=4, metric=levenshtein", True, False), ("k=2, count=distances", False, False)],
)
def test_the_votes_are_those_of_a_model_of_the_allowed_cases(monkeypatch, rule, settings, weighted, index):
    stored, problems = table(200, 0, weighted), table(15, 1)
    expected = [votes_among(stored[1:], problem, settings, RULES[rule]) for problem in problems]
    monkeypatch.setattr(segment, "worth_indexing", lambda *_: index)
    model = Model(f"uniform -> knn({settings}, {rule})").fit(stored[:150])
    model = Model.from_bytes(model.to_bytes()).add(stored[150:]).remove("0-0")
    answers = model.predict(problems)
    assert [answers.votes(number) for number in range(len(problems))] == expected


@pytest.mark.parametrize("rule", ["like=a", "unlike=a"])
def test_leaving_one_out(rule):
    stored = [replace(case, document="") for case in table(40, 2)]
    found = evaluate(stored, f"uniform -> knn(k=3, {rule})", leave_one_out=True, split_repeats=True)
    for number, case in enumerate(stored):
        others = stored[:number] + stored[number + 1 :]
        assert found.results[0].answers.votes(number) == votes_among(others, case, "k=3", RULES[rule])


def test_a_group_goes_by_its_columns_name_in_a_stored_model(cli, tmp_path):
    (tmp_path / "said.csv").write_text("who,vowel,class\nann,a,x\nann,a,x\nbob,i,y\n")
    (tmp_path / "new.csv").write_text("who,vowel\nann,a\nbob,i\n")
    (tmp_path / "anonymous.csv").write_text("vowel\na\n")
    cli("fit", "said.csv", "--group", "who", "-e", "base -> knn(unlike=who)", "-o", "m.model")
    assert cli("predict", "m.model", "new.csv").out.split()[1:] == ["ann,a,y", "bob,i,x"]
    assert "answer  y" in cli("explain", "m.model", "new.csv").out
    assert "no column `who`" in cli("predict", "m.model", "anonymous.csv", code=2).err


def test_a_misspelt_column_is_refused():
    with pytest.raises(BiasEngineError, match="no column `documnt`"):
        Model("base -> knn(like=documnt)").fit(table(9, 0))
