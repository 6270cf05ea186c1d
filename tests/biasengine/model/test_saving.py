import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from biasengine import Model, ModelError, annotate
from biasengine.model.storage.saving import FORMAT
from biasengine.testing import sample_clause, sample_row

RNG = random.Random(1)
CLAUSES = [sample_clause(RNG, ["lemma", "word"]) for _ in range(60)]
ROWS = [sample_row(RNG) for _ in range(60)]


def outcome(model, cases):
    answers = model.predict(cases)
    return [(answers.predictions[i], answers.votes(i)) for i in range(len(cases))]


@pytest.mark.parametrize(
    ("plan", "cases"),
    [
        ("r2l | recency + subject*2 | memory(5)", CLAUSES),
        ("candidates | gain_ratio -> knn(k=5)", CLAUSES),
        ("gain_ratio + recency | top(3) -> knn(k=3, metric=[mvdm, levenshtein(v)])", ROWS),
        ("gain_ratio -> igtree", ROWS),
    ],
)
def test_a_model_answers_alike_after_storing_and_after_adding(tmp_path, plan, cases):
    model = Model(plan, seed=7).fit(cases[:30])
    for added in ([], cases[30:35], cases[35:40]):
        model.add(added).save(tmp_path / "m")
        opened = Model.load(tmp_path / "m")
        assert (opened.expression, opened.seed, len(opened)) == (model.expression, 7, len(model))
        assert outcome(opened, cases) == outcome(model, cases)
        assert list(opened.cases) == list(model.cases)
        model = opened


def test_an_empty_model_can_be_stored(tmp_path):
    Model("r2l").save(tmp_path / "m")
    assert len(Model.load(tmp_path / "m").add(CLAUSES[0])) == 1


def test_the_same_cases_give_the_same_file(tmp_path):
    for name in "ab":
        Model("r2l | gain_ratio").fit(CLAUSES).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.fixture
def stored(tmp_path):
    Model("r2l").fit(CLAUSES).save(tmp_path / "m")
    return (tmp_path / "m").read_bytes()


def test_a_cut_or_altered_model_is_refused_by_name(tmp_path, stored):
    rng, path = random.Random(0), tmp_path / "bad.model"
    for place in [0, 17, len(stored) - 1, *rng.sample(range(len(stored)), 30)]:
        for damaged in (stored[:place], stored[:place] + bytes([stored[place] ^ 1]) + stored[place + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ModelError, match=r"bad\.model"):
                Model.load(path)


def test_a_later_format_says_to_upgrade(tmp_path, stored):
    body = stored[:-32].replace(b'"format":%d' % FORMAT, b'"format":9', 1)
    (tmp_path / "m").write_bytes(body + hashlib.sha256(body).digest())
    with pytest.raises(ModelError, match="Upgrade"):
        Model.load(tmp_path / "m")


RELEASED = sorted((Path(__file__).parents[2] / "fixtures").glob("models-*/*.model"))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_model_opens_whole(path):
    """These files are never written again: a change to what is stored needs a migration."""
    expected = json.loads(path.with_name("answers.json").read_text("utf-8"))[path.stem]
    model = Model.load(path)
    assert (model.expression, len(model), model.seed) == (expected["expression"], expected["cases"], 3)
    some = model.cases.take(slice(len(expected["votes"])))
    assert [case.options[0] for case in some] == expected["classes"]
    for (_, votes), wanted in zip(outcome(model, some), expected["votes"], strict=True):
        assert votes == pytest.approx(wanted, abs=1e-5)
    unnamed = replace(some, carried={name: v for name, v in some.carried.items() if name != "id"})
    assert len(model.add(unnamed).refit()) == expected["cases"] + len(some)


def test_each_format_has_its_fixtures():
    assert {path.parent.name for path in RELEASED} == {f"models-{n}" for n in range(1, FORMAT + 1)}


def test_a_released_pipeline_opens_whole():
    model = Model.load(Path(__file__).parents[2] / "fixtures" / "models-2" / "pipeline" / "text.model")
    found = annotate("Maria bought the letter that Omar wrote. She opened it in the garden.", model=model)
    assert str(found).strip() == (
        "[Maria]#2 bought [the letter]#1 [that]#1 Omar wrote. [She]#2 opened [it]#1 in(→opened) the garden."
    )
