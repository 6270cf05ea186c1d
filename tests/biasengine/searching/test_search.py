import json
import random
import statistics
import types

import pytest

from biasengine import Case, CaseBase, ExpressionError, InputError, Model, Registry, evaluate, search
from biasengine.evaluation.folds import Partition
from biasengine.evaluation.statistics import close_calls
from biasengine.plan.compile import compile_plan
from biasengine.plugin import Proposal
from biasengine.searching import score_cache
from biasengine.searching.strategies import SearchRun
from biasengine.searching.suggest import suggested_space
from noisy import noisy_rows, registry_with, write_csv

ROWS = noisy_rows(48)
SPACE = "focus(a)*{2,9}? + focus(b)*3? -> knn(k={1,5})"
WIDE = "focus(a)*{2,9}? + focus(b)*{2,9}? + focus(c)*{2,9}? + focus(d)*{2,9}?"
QUICK = {"folds": 4, "jobs": 1}


@pytest.fixture
def scored(monkeypatch):
    """The scoring jobs that are run."""
    asked, score = [], score_cache.score_plans
    monkeypatch.setattr(score_cache, "score_plans", lambda on, job: asked.append(job) or score(on, job))
    return asked


def test_every_plan_scores_as_in_eval():
    result = search(ROWS, SPACE, nested=False, **QUICK)
    texts, accuracies = zip(*result.ranking, strict=True)
    assert [found.accuracy for found in evaluate(ROWS, *texts, **QUICK).results] == list(accuracies)
    assert (result.evaluated, result.best_accuracy, result.nested_accuracy) == (12, max(accuracies), None)


def test_the_nested_estimate_equals_a_plain_nested_loop():
    cases, space = CaseBase.of(noisy_rows(36, noise=0.3)), "keep({a, b, c, d})"
    result = search(cases, space, folds=3, jobs=1)
    fold_of, plans = result.experiment.fold_of, [f"keep({name})" for name in "abcd"]

    def correct(plan, training, test):
        answers = Model(plan).fit(cases.take(training)).predict(cases.take(test)).predictions
        return sum(answer == case.class_ for answer, case in zip(answers, cases.take(test), strict=True))

    total = 0
    for outer in range(3):
        rest, inner = fold_of != outer, [fold_of == fold for fold in range(3) if fold != outer]
        chosen = max(plans, key=lambda plan: sum(correct(plan, rest & ~held, held) for held in inner))
        assert str(result.chosen[outer]) == chosen
        total += correct(chosen, rest, ~rest)
    assert result.nested_accuracy == total / 36


@pytest.mark.parametrize("folds", [2, 4])
@pytest.mark.parametrize("strategy", ["exhaustive", "greedy", "halving"])
def test_no_case_of_an_outer_fold_has_a_say_in_its_plan(monkeypatch, strategy, folds):
    """A spy tells what each fit saw. No score that a fold's search reads may come from that fold's cases."""
    rows = [Case(features={**row.features, "tag": row.id}, class_=row.class_) for row in ROWS]
    met, touched, read = set(), {}, {}

    class Spy:
        def fit(self, cases, classes):
            return set(cases.column("tag"))

        def apply(self, stored, cases):
            met.update(stored, cases.column("tag"))
            return Proposal(0, where=False)

    def score(self, job, whole=score_cache.score_plans):
        """One fold at a time, so that the spy's report belongs to one trial."""
        found = []
        for on in job.on:
            met.clear()
            found.append([scores[0] for scores in whole(self, job._replace(on=(on,)))])
            touched.setdefault((job.without, on), set()).update(met)
        return list(zip(*found, strict=True))

    def outcomes(self, plan, folds=None, whole=SearchRun.outcomes):
        class Watched(dict):
            def __getitem__(_, key):
                read.setdefault(self, set()).add(key[1])
                return scores[key]

        scores, self.cache.scores = self.cache.scores, Watched()
        try:
            return whole(self, plan, folds)
        finally:
            self.cache.scores = scores

    monkeypatch.setattr(score_cache, "score_plans", score)
    monkeypatch.setattr(SearchRun, "outcomes", outcomes)
    space = "spy + focus(a)*3? + focus(b)*3? -> knn(k={1,5})"
    result = search(rows, space, strategy=strategy, folds=folds, jobs=1, registry=registry_with(Spy))
    seen = [set().union(*(touched[trial] for trial in trials)) for trials in read.values()]
    everything, fold_of = {row.id for row in ROWS}, result.experiment.fold_of
    outer = [{row.id for row, at in zip(ROWS, fold_of, strict=True) if at == fold} for fold in range(folds)]
    assert sorted(map(sorted, seen)) == sorted(sorted(everything - hidden) for hidden in [set(), *outer])


@pytest.mark.parametrize("strategy", ["exhaustive", "greedy", "halving"])
def test_spoiling_an_outer_fold_does_not_change_its_plan(monkeypatch, strategy):
    rows = noisy_rows(48, noise=0.25)
    before = search(rows, SPACE, strategy=strategy, **QUICK)
    monkeypatch.setattr(Partition, "of", lambda *_, **__: before.experiment.partition)
    flipped = {"p": "q", "q": "p"}
    spoilt = [
        Case(features=row.features, class_=flipped[row.class_]) if part == 2 else row
        for row, part in zip(rows, before.experiment.partition.part_of, strict=True)
    ]
    after = search(spoilt, SPACE, strategy=strategy, **QUICK)
    assert after.chosen[2] == before.chosen[2]
    assert after.chosen != before.chosen


def test_on_coin_flips_only_the_nested_estimate_is_honest():
    results = [
        search(noisy_rows(60, seed, 0.5), "keep({a,b,c}, {d,e}?)", folds=3, jobs=1) for seed in range(20)
    ]
    assert statistics.mean(result.nested_accuracy for result in results) == pytest.approx(0.5, abs=0.035)
    assert statistics.mean(result.best_accuracy for result in results) > 0.55


def test_plans_share_what_is_fitted_and_inner_searches_share_training_sets():
    fits = []

    class Counted:
        def fit(self, cases, classes):
            fits.append(len(cases))

        def apply(self, state, cases):
            return Proposal(1)

    search(ROWS, "counted*{1..5}", registry=registry_with(Counted), **QUICK)
    assert sorted(fits) == [24] * 6 + [36] * 4 + [48]


@pytest.mark.parametrize("strategy", ["greedy", "halving"])
def test_a_cheap_strategy_finds_the_one_feature_that_matters(strategy):
    result = search(noisy_rows(48, noise=0), WIDE, strategy=strategy, nested=False, **QUICK)
    assert result.best_accuracy == 1
    assert "focus(a)" in result.best
    assert result.work < 81 * 4 / 2


@pytest.mark.parametrize("strategy", ["exhaustive", "greedy", "halving"])
def test_a_budget_limits_the_plans(strategy):
    assert search(ROWS, WIDE, strategy=strategy, budget=7, nested=False, **QUICK).evaluated == 7


@pytest.mark.parametrize("strategy", ["exhaustive", "greedy", "halving"])
def test_a_budget_limits_the_time(monkeypatch, scored, strategy):
    # The clock ticks once for each job, so that the test does not depend on the machine's speed.
    monkeypatch.setattr(score_cache, "time", types.SimpleNamespace(monotonic=lambda: len(scored)))
    monkeypatch.setattr("biasengine.searching.search.time", score_cache.time)
    result = search(ROWS, WIDE, strategy=strategy, budget="40s", **QUICK)
    assert result.out_of_time
    assert 1 < len(result.ranking) <= result.evaluated < 81
    assert 40 <= len(scored) <= 44
    assert 0.5 < result.nested_accuracy <= 1


def test_a_vast_space_needs_a_budget_or_greed():
    space = " + ".join(f"focus({name})*{{1..40}}" for name in "abcde")
    with pytest.raises(ExpressionError, match="--budget"):
        search(ROWS, space, **QUICK)
    assert search(ROWS, space, budget=5, nested=False, **QUICK).evaluated == 5


def test_greedy_starts_from_the_users_plan(scored, caplog):
    start = "focus(d)*9 + focus(b)*2"
    result = search(ROWS, WIDE, start=start, budget=3, nested=False, **QUICK)
    assert (result.strategy, str(result.start), caplog.text) == ("greedy", start, "")
    assert all("focus(d)*9" in text for text, _ in result.ranking)
    search(ROWS, WIDE, start="focus(d)*9 | memory(2)", budget=3, nested=False, **QUICK)
    assert "the nearest in it is: focus(d)*9\n" in caplog.text


@pytest.mark.parametrize("objective", ["accuracy", "brier"])
def test_plans_are_compared_as_in_eval_where_single_votes_decide(objective):
    rows, plans = noisy_rows(60, noise=0.5), ["keep(b)", "keep(c)"]
    found = search(rows, "keep({b, c})", nested=False, objective=objective, **QUICK)
    searched = next(row for row in found.ladders()[found.score] if row.expression == plans[1])
    evaluation = evaluate(rows, *plans, scores=objective, **QUICK)
    assert close_calls(evaluation.results[1].closeness).any()
    assert searched == evaluation.ladder(objective)[1]


def test_row_order_changes_nothing():
    shuffled = random.Random(0).sample(ROWS, len(ROWS))
    found = [search(rows, SPACE, strategy="halving", **QUICK).to_json() for rows in (ROWS, shuffled)]
    assert found[0] == found[1]


def test_plans_that_do_not_suit_are_passed_over_unless_none_does():
    result = search(ROWS, '{r2l, recency, drop("*"), keep(a)}', **QUICK)
    assert (result.best, result.evaluated, result.passed_over) == ("keep(a)", 1, 3)
    with pytest.raises(ExpressionError, match="needs constituents"):
        search(ROWS, "r2l | recency?", **QUICK)


def test_a_mistake_in_any_option_is_found_before_any_work(scored):
    with pytest.raises(ExpressionError, match="Did you mean `recency`"):
        search(ROWS, "{base, uniform | {subject, recncy}?}", strategy="greedy", **QUICK)
    assert not scored


def test_a_misspelt_feature_is_pointed_out(caplog):
    search(ROWS, "keep(a, zz?)", nested=False, **QUICK)
    assert "no feature is called `zz`" in caplog.text


def test_too_few_cases_for_nesting():
    with pytest.raises(InputError, match="--no-nested"):
        search(ROWS[:2], SPACE)


def test_the_default_space_finds_a_strangers_bias_and_survives_a_broken_one(caplog):
    def acute(cases, strength: int):
        return Proposal(10 * strength, where=cases.select("a"))

    def broken(cases):
        raise KeyError("oops")

    registry = registry_with(acute, broken)
    result = search(noisy_rows(12, 2, noise=0), budget=20, folds=3, nested=False, jobs=1, registry=registry)
    assert "acute({3, 5, 8, 12})" in result.space
    assert "r2l" not in result.space
    assert (result.best, result.best_accuracy) == ("acute(3)", 1)
    assert result.passed_over
    assert "`broken` of stranger failed" in caplog.text


def test_the_default_space_holds_the_start_and_makes_candidates_last():
    cases = CaseBase.of([Case(constituents={"s": "human", "v": "exists"}, class_="s")])
    space = suggested_space(compile_plan("recency*7 | memory(4) -> knn(k=2)"), cases.batch)
    assert space.index("r2l?") < space.index("candidates?") < space.index("recency*{1, 3, 7}?")
    assert "memory(4)?" in space
    assert "-> {knn(k=2), knn(k={" in space


class TestJournal:
    def run(self, path, rows=ROWS, space=SPACE, **more):
        return search(rows, space, journal=path, folds=3, jobs=1, **more).to_json()

    @pytest.mark.parametrize("strategy", ["exhaustive", "greedy"])
    def test_a_stopped_search_resumes_and_does_nothing_twice(self, tmp_path, scored, strategy):
        def work():
            done = sum(len(job.plans) * len(job.on) for job in scored)
            scored.clear()
            return done

        path = tmp_path / "j.jsonl"
        whole, needed = self.run(path, strategy=strategy), work()
        lines = path.read_bytes().splitlines(keepends=True)
        path.write_bytes(b"".join(lines[:31]) + lines[31][:-9])
        assert (self.run(path, strategy=strategy), work()) == (whole, needed - 30)
        assert (self.run(path, strategy=strategy), work()) == (whole, 0)

    @pytest.mark.parametrize("change", [{"seed": 1}, {"rows": ROWS[1:]}, {"rows": noisy_rows(48, noise=0.2)}])
    def test_another_searchs_journal_is_refused_and_kept(self, tmp_path, change):
        self.run(path := tmp_path / "j.jsonl", space="base")
        before = path.read_bytes()
        with pytest.raises(InputError, match="other cases, folds or seed"):
            self.run(path, **change)
        assert path.read_bytes() == before

    def test_another_kind_of_file_is_refused_and_kept(self, tmp_path):
        (path := tmp_path / "notes.txt").write_text("my notes")
        with pytest.raises(InputError, match="not the journal"):
            self.run(path)
        assert path.read_text() == "my notes"

    @pytest.mark.parametrize(
        "damage", [("[0]", "{"), ('"right": "', '"right": "-'), ('"right": "', '"right": "fffff')]
    )
    def test_a_damaged_line_is_named(self, tmp_path, damage):
        self.run(path := tmp_path / "j.jsonl", space="base")
        path.write_text(path.read_text().replace(*damage, 1))
        with pytest.raises(InputError, match="line 2: this line is damaged"):
            self.run(path)

    def test_an_edited_plugins_scores_are_not_used(self, tmp_path):
        def accuracy(feature):
            (file := tmp_path / "mine.py").write_text(
                "from biasengine.plugin import Proposal, hookimpl\n"
                f"def mine(cases): return Proposal(1.0 * cases.select('{feature}'))\n"
                "@hookimpl\ndef biasengine_weight_biases(): return [mine]\n"
            )
            return self.run(tmp_path / "j.jsonl", space="mine", registry=Registry([file]))["best_accuracy"]

        assert accuracy("a") > 0.8 > accuracy("b")


def test_the_command_shows_the_nested_estimate_first(cli, tmp_path):
    write_csv(tmp_path / "t.csv", ROWS)
    arguments = "search", "t.csv", "-e", "keep({a, b})", "-e", "base", "--folds", 3
    found, lines = json.loads(cli(*arguments, "--json").out), cli(*arguments).out.splitlines()
    assert (found["best"], found["evaluated"]) == ("keep(a)", 3)
    assert lines[1].split()[:3] == ["nested", "estimate", f"{100 * found['nested_accuracy']:.1f}"]
    worst = found["results"][-1]
    assert worst["p"] == pytest.approx(2 * worst["p_uncorrected"])


@pytest.mark.parametrize("budget", ["0", "-3", "soon", "1.5", "0s", ""])
def test_a_bad_budget_is_refused(cli, budget):
    assert "the budget cannot be" in cli("search", "t.csv", f"--budget={budget}", code=2).err


def test_the_statement_leaves_the_best_plan_for_the_next(cli, tmp_path):
    write_csv(tmp_path / "t.csv", ROWS)
    script = (
        'load "t.csv"\nset folds=3\nlet few = keep({b, a})\nsearch few strategy=halving budget="1h"\nplan\n'
    )
    *_, searched, planned = map(json.loads, cli("run", "-", "--json", stdin=script).out.splitlines())
    assert (searched["strategy"], searched["best"], planned["expression"]) == (
        "halving",
        "keep(a)",
        "keep(a)",
    )


def test_a_bias_is_left_out_with_its_last_feature():
    cases = [Case(features={"a": str(n % 2), "b": str(n % 3)}, class_=str(n % 2)) for n in range(12)]
    found = search(cases, "keep(a?, b?)", folds=3, jobs=1)
    assert {str(plan) for plan, _ in found.ranking} == {"base", "keep(a)", "keep(b)", "keep(a, b)"}
