"""`derive`, `recode`, `weigh`, `when` and products, in plans, searches and stored models."""

import csv
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine import Case, ExpressionError, Model, Registry, read_cases
from biasengine.core.errors import without_notices
from biasengine.plan.compile import compile_plan
from biasengine.testing import case_bases, clause_cases, plans, table_cases
from fitting import fit, outcome, weights

EXAMPLES = Path(__file__).parents[3] / "examples"
CONDITIONS = ['s == "human"', "missing(v)", '@type == "pp"', "@distance > 1", "count(@value) > 2", "false"]
RELABEL = [
    "derive(x = join(s, prev1), n = length(x) + count(s))",
    'recode(if(missing(@value), "no", first(@value, 2)), "*")',
    'recode(if(@value == "name", nil, count(@value)), "d*", s)',
    "derive(s = zscore(length(prev1)))",
]
WEIGHT = [
    "weigh(@rank)",
    "weigh(1 / (1 + count(@value)))",
    "recency*weigh(length(@value))",
    "gain_ratio*(decay + subject)*2",
    'when(@type == "np", gain_ratio, uniform*0.5)',
]
DISCARD = ['when(prev1 == "comma", memory(3))', "when(missing(s), focus(v)*3 | memory(2), drop(v))"]
stages = st.tuples(
    *(st.lists(st.sampled_from(own), max_size=2, unique=True) for own in (RELABEL, WEIGHT, DISCARD))
)
with_formulas = stages.map(lambda phases: " | ".join(stage for phase in phases for stage in phase))
inner = plans(("base", "uniform", "recency", "focus", "gain_ratio", "memory", "drop", "top"), max_stages=3)
bases = case_bases(clause_cases(["word"]), min_size=3, max_size=15)
tables = case_bases(table_cases(), min_size=3, max_size=15)
generators = st.integers(0, 2**32).map(random.Random)


@given(inner, st.sampled_from(CONDITIONS), bases)
def test_a_condition_that_chooses_nothing_changes_nothing(plan, condition, cases):
    expected = weights(plan, cases)
    for same in (
        f"when(true, {plan})",
        f"when(false, uniform, {plan})",
        f"when({condition}, {plan}, {plan})",
    ):
        assert np.array_equal(weights(same, cases), expected)


@given(inner, inner, bases)
def test_each_case_gets_the_weights_of_its_branch(first, second, cases):
    holds = np.array([[case.context["prev1"] == "comma"] for case in cases])
    expected = np.where(holds, weights(first, cases), weights(second, cases))
    assert np.array_equal(weights(f'when(prev1 == "comma", {first}, {second})', cases), expected)


@given(*[st.sampled_from(WEIGHT)] * 3, bases)
def test_products_commute_and_distribute(a, b, c, cases):
    assert compile_plan(f"({a})*({b})") == compile_plan(f"({b})*({a})")
    spread = weights(f"({a})*({c}) + ({b})*({c})", cases)
    assert weights(f"({a} + {b})*({c})", cases) == pytest.approx(spread)


@given(stages, generators)
def test_plans_print_and_shuffle_to_equal_ones(phases, rng):
    plan = compile_plan(" | ".join(stage for phase in phases for stage in phase))
    assert compile_plan(str(plan)) == compile_plan(plan.key) == plan
    queues = [phases[0][:], rng.sample(phases[1], len(phases[1])), phases[2][:]]
    turns = [queue for queue in queues for _ in queue]
    shuffled = " | ".join(queue.pop(0) for queue in rng.sample(turns, len(turns)))
    assert compile_plan(shuffled, quiet=True) == plan


@settings(max_examples=25)
@given(with_formulas, st.one_of(st.tuples(bases, bases), st.tuples(tables, tables)), generators)
def test_neither_order_nor_batches_nor_the_problems_classes_change_an_answer(plan, data, rng):
    stored, problems = data
    plan = plan if stored[0].refers else plan.replace("@type", "@name")
    expected = outcome(fit(plan, stored), problems)
    shuffled = fit(plan, rng.sample(stored, len(stored)))
    assert [outcome(shuffled, [replace(problem, class_=None)])[0] for problem in problems] == expected


@pytest.fixture
def datives(tmp_path):
    return shutil.copy(EXAMPLES / "datives.csv", tmp_path)


@pytest.mark.parametrize("metric", ["", "mvdm"])
def test_a_derived_number_counts_as_one_that_was_made_beforehand(datives, tmp_path, metric):
    with open(datives) as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    gaps = [int(row["theme_length"]) / int(row["recipient_length"]) for row in rows]
    lines = [
        ",".join([str(gap).removesuffix(".0"), *row.values()]) for gap, row in zip(gaps, rows, strict=True)
    ]
    (tmp_path / "made.csv").write_text("\n".join([",".join(["gap", *rows[0]]), *lines]))

    def votes(plan, file):
        answers = Model(plan).fit((cases := read_cases(file)).take(slice(200))).predict(cases)
        return [answers.votes(case) for case in range(len(cases))]

    derived = f"derive(gap = theme_length / recipient_length) | gain_ratio -> knn(5, metric=[{metric}])"
    made = f"gain_ratio(numeric=gap) -> knn(5, metric=[numeric(gap), {metric}])"
    assert votes(derived, datives) == votes(made, tmp_path / "made.csv")


@pytest.mark.parametrize(
    "plan", ["derive(x = count(verb))", "when(verb == 'give', gain_ratio)", "weigh(count(@value))"]
)
def test_leave_one_out_learns_nothing_from_the_case_left_out(cli, datives, plan):
    Path(datives).write_text("\n".join(Path(datives).read_text().splitlines()[::20]))
    cases = read_cases(datives)
    others = [cases.take(np.arange(len(cases)) != case) for case in range(len(cases))]
    alone = [Model(plan).fit(rest).predict(cases).predictions[case] for case, rest in enumerate(others)]
    cli("eval", datives, "--loo", "--jobs", "1", "-e", plan, "--predictions", "p.csv")
    assert [row["prediction"] for row in csv.DictReader(Path("p.csv").read_text().splitlines())] == alone


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ("derive(x = form)", "`form` shows the class"),
        ("when(true, weigh(length(form)))", "`form` shows the class"),
        ("derive(x = theme_length-1)", "theme_length - 1"),
        ("derive(x = y, y = 1)", "no column `y`"),
        ("derive(x = 1, x = 2)", "given twice"),
        ("derive(x = verb == give)", '"give"'),
        (
            "derive(x = theme + 1)",
            "`noun`, which is no number\n  derive(x = theme + 1)\n             ^^^^^\nThat is in the case 1.",
        ),
        ("weigh(2 - theme_length)", "`-4`, and a weight cannot be negative"),
        ("weigh(@lemma)", "supplies no `@lemma`"),
        ("when(true, derive(x = 1))", "takes only weight and discard"),
        ("when(true, drop(verb))*2", "only weight biases take `*`"),
        ("when(true, drop(verbb))", "Did you mean `verb`"),
        ('derive(x = lookup("datives.csv", verb, "theme"))', "has two rows"),
        ('derive(x = lookup("absent.csv", verb, "theme"))', "absent.csv"),
    ],
)
def test_mistakes_are_refused(cli, datives, plan, said):
    assert said in cli("eval", datives, "-e", plan, code=2).err


@pytest.mark.parametrize("heading", ["form", "Form"])
@pytest.mark.parametrize(
    "command",
    [
        ("apply", "-e", "derive(x = form)"),
        ("apply", "-e", "weigh(length(text))"),
        ("eval", "--loo", "-e", "-> knn(like=form)"),
        ("search", "--folds", "2", "--jobs", "1", "-e", "derive(x = last({form, lemma}))"),
    ],
)
def test_no_plan_reads_a_words_answer(cli, heading, command):
    Path("w.csv").write_text(f"lemma,{heading},tags\nsing,sang,V\nring,rang,V\nsit,sat,V\ngo,went,V\n")
    assert "shows the class" in cli(*command, "w.csv", "--task", "inflect", code=2).err


def test_stored_reads_the_class_by_its_name_in_a_model_that_has_changed(cli, datives):
    cases = read_cases(datives)
    Model('stored(form == "PP" and verb != "give")').fit(cases.take(slice(50))).save("m.model")
    model = Model.load("m.model").add(cases[60]).add(cases[61])
    assert set(model.predict(cases).predictions) == {"PP"}


def test_doubtful_formulas_get_notices(cli, datives, examples):
    def told(command, file, plan):
        return cli(command, file, "--folds", "2", "--jobs", "1", "-e", plan).err

    said = told("eval", datives, 'derive(a = verb == "giev", b = log(theme_length - 1))')
    assert said.count("nearest value is `give`") == said.count("not a finite number") == 1
    assert "value is `noun`" in told("eval", datives, '-> knn(metric=cost(@stored == "nuon", theme))')
    assert "never" not in told("eval", datives, 'recode(@value == "give", "*")')
    assert "Did you mean `@distance`" in told("eval", "who.yaml", "weigh(@distanec)")
    assert "Did you mean `@type`" in told("eval", "who.yaml", "derive(x = s@tpye)")
    assert told("eval", "who.yaml", "r2l | derive(x = do)").count("no training case has `do`") == 1
    assert "Did you mean `prev1`" in told("eval", "who.yaml", "derive(x = prev)")
    assert "Did you mean `verb`" in told("search", datives, "derive(x = length({verbb, verb}))")


@pytest.mark.parametrize(
    "plan",
    [
        'derive(x = log(lookup("norms.csv", verb, "count"))) | when(x > mean(x), gain_ratio | top(2))',
        'derive(z = zscore(theme_length, verb)) | stored(lookup("norms.csv", verb, "count")) -> knn(3)',
        '-> knn(metric=cost(abs(lookup("norms.csv", @value, "count") - 3), verb))',
    ],
)
def test_a_model_holds_what_it_looked_up(cli, datives, plan):
    Path("norms.csv").write_text("verb;count\ngive;90,5\nsend;4\n")
    cases = read_cases(datives)
    (model := Model(plan).fit(cases)).save("m.model")
    expected = model.add(cases[0]).predict(cases).predictions.tolist()
    Path("norms.csv").unlink()
    assert Model.load("m.model").add(cases[0]).predict(cases).predictions.tolist() == expected


def test_problem_cases_must_have_a_carried_column_that_is_read(cli):
    Path("t.csv").write_text("who,f,class\nann,a,p\nbob,a,q\n")
    model = Model("derive(x = first(who, 1))").fit(cases := read_cases("t.csv", group="who"))
    assert model.predict(cases).predictions.tolist() == ["p", "q"]
    Path("new.csv").write_text("f\na\n")
    with pytest.raises(ExpressionError, match="no column `who`"):
        model.predict(read_cases("new.csv", like=cases, solved=False))


def test_a_search_settles_choices_inside_formulas(cli):
    rows = (f"{n % 10},{n},{'pq'[n % 10 > 6]}" for n in range(60))
    Path("t.csv").write_text("\n".join(["a,b,class", *rows]))
    space = "derive(x = {b, a} > {5..6}) | keep(x)"
    assert (
        "derive(x = a > 6) | keep(x)"
        in cli("search", "t.csv", "-e", space, "--jobs", "1", "--folds", "3").out
    )


def test_explain_and_apply_name_a_formulas_part(cli, examples):
    plan = "r2l | recency*weigh(1 / @rank) + weigh(@rank) | when(@type == 'pp', drop('*'))"
    said = (
        "recency*weigh(1 / @rank) 1 + weigh(@rank) 4 (recency 4, weigh(1 / @rank) 0.25); discarded by when("
    )
    for command in (["explain", "--full"], ["apply"]):
        assert said in cli(*command, "who.yaml", "--case", "1", "-e", plan).out


def test_apply_shows_a_case_stage_by_stage(cli, examples):
    stages = ["r2l", "derive(n = length(s))", "weigh(@rank)", "subject*2", "memory(2)"]
    command = "apply", "who.yaml", "--case", "1", "-e"
    (case,) = json.loads(cli(*command, " | ".join(stages), "--steps", "--json").out)
    assert [step["after"] for step in case["steps"]] == ["(as given)", *stages]
    assert case["steps"][1]["was"] == {"np2": "do", "pp1": "do-pp1"}
    for count, step in enumerate(case["steps"]):
        (cut,) = json.loads(cli(*command, " | ".join(stages[:count]), "--json").out)
        assert (step["features"], step["weights"]) == (cut["features"], cut["weights"])
    assert "after subject*2\n    s=entity 3, v=exists 2" in cli(*command, " | ".join(stages), "--steps").out


def test_each_candidate_starts_from_its_own_case(cli, examples):
    rows = json.loads(cli("apply", "who.yaml", "-e", "candidates | weigh(2)", "--steps", "--json").out)
    plain = {
        case["id"]: case["features"] for case in json.loads(cli("apply", "who.yaml", "-e", "", "--json").out)
    }
    assert len(rows) > len(plain)
    assert all(row["steps"][0]["features"] == plain[row["id"]] for row in rows)
    assert all(row["steps"][-1]["weights"] == row["weights"] for row in rows)


def test_a_constituent_that_is_recoded_to_nil_can_still_be_the_answer():
    stored = [Case(constituents={"s": "human", "do": "name"}, class_="do")]
    problems = [Case(constituents={"s": "human", "do": "name"})]
    assert outcome(fit('recode(if(@value == "name", nil, @value), "*")', stored), problems) == [
        ("do", {"do": 1})
    ]


@pytest.mark.parametrize(
    "plan",
    [
        "r2l | {}recency",
        "{}recency + {}subject*2 | memory(3)",
        "{}decay",
        "r2l | {}decay(1.5) + {}subject -> knn(3)",
        "{}forgetting(0.7) -> knn(4)",
    ],
)
@settings(max_examples=10)
@given(bases, bases)
def test_the_example_file_gives_the_answers_of_the_built_in_biases(classics, plan, stored, problems):
    expected = outcome(fit(plan.replace("{}", ""), stored), problems)
    assert outcome(fit(plan.replace("{}", "classics."), stored, classics), problems) == expected


@pytest.fixture(scope="module")
def classics():
    with without_notices():
        (registry := Registry.installed().copy()).load(EXAMPLES / "classics.bias")
    return registry


@pytest.mark.parametrize("bias", ["recency", "decay(2)", "forgetting(0.5)"])
def test_the_example_file_treats_words_and_tags_as_the_built_in_biases_do(cli, bias):
    Path("w.tsv").write_text("sing\tsang\tV;PST\nwalk\twalks\tV;3;SG\nring\trang\tV;PST\ngo\tgoes\tV;3;SG\n")

    def explained(name):
        options = "--task", "inflect", "--loo", "--json", "--plugin", EXAMPLES / "classics.bias"
        lines = cli("explain", "w.tsv", "--case", "1", "-e", f"{name}.{bias} -> knn(3)", *options).out
        found = json.loads(lines)
        return found["votes"], [(own["name"], own["weight"]) for own in found["rows"][0]["features"]]

    assert explained("classics") == explained("biasengine")


@pytest.mark.parametrize("plan", ['when(verb = "give", drop(animate))', 'stored(verb = "give")'])
def test_one_equals_sign_in_a_condition_is_pointed_out(cli, plan):
    assert 'To compare, write: verb == "give"' in cli("plan", plan, code=2).err
    assert "To compare" not in cli("plan", "memory(m = 3)", code=2).err


def test_an_explanation_rounds_a_computed_value(cli):
    Path("t.csv").write_text("n,class\n2,a\n9,b\n")
    cli("fit", "t.csv", "-e", "derive(x = log(n)) | keep(x)", "-o", "m")
    assert "0.6931 " in cli("explain", "m", "t.csv", "--case", 1).out
