import pytest

from biasengine import Case, ExpressionError, Model, Registry
from biasengine.core import limits
from biasengine.language.definitions import define
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.plan.compile import compile_plan
from biasengine.plugin.expanding import expand


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("", "base"),
        ("  # nothing\n", "base"),
        ("2*subject*3", "subject*6"),
        ("(recency + subject)*.5", "recency*0.5 + subject*0.5"),
        ("recency | subject", "recency + subject"),
        ("memory(n=5)|r2l", "r2l | memory(5)"),
        ("base(missing=0.2)", "base"),
        ("r2l->knn", "r2l"),
        ("-> knn(k=3)", "base -> knn(k=3)"),
        ("r2l -> knn(k=3) -> knn(5)", "r2l -> knn(k=5)"),
        ("(r2l -> knn(k=3)) | memory(2)", "r2l | memory(2) -> knn(k=3)"),
        ("biasengine.r2l", "r2l"),
        (
            "focus(do-pp1, 'w+1', \"left word\", größe, शब्द, load,)",
            'focus(do-pp1, "w+1", "left word", größe, शब्द, load)',
        ),
        ("keep(007, 1.10, none, true)", 'keep("007", "1.10", "none", "true")'),
        ("keep(e\u0301)", "keep(é)"),
        ("base -> knn(metric=[mvdm, numeric(age)])", "base -> knn(metric=[mvdm, numeric(age)])"),
    ],
)
def test_what_an_expression_means(written, meant):
    assert str(compile_plan(written)) == meant


@pytest.mark.parametrize(
    ("expression", "marked", "said"),
    [
        ("r2l | recncy", "recncy", "Did you mean `recency`?"),
        ("r2l |\trecncy", "recncy", "Did you mean `recency`?"),
        ("keep(語語) | recncy", "recncy", "Did you mean `recency`?"),
        ("recency +", " ", "What may come here: a name, a number, `(` or `{`."),
        ("memory(-1)", "-1", "a whole number from 1 up"),
        ("memory(2.5)", "2.5", "a whole number from 1 up"),
        ("memory", "memory", "Write it as: memory(n)"),
        ("memory(1, 2)", "2", "one argument too many"),
        ("memory(1, n=2)", "2", "given twice"),
        ("base(mising=1)", "mising=1", "Did you mean `missing`?"),
        ("r2l*2", "r2l", "only weight biases take `*`"),
        ("recency + memory(2)", "memory(2)", "only weight biases take `+`"),
        ("subject*-1", "-1", "finite and not negative"),
        ("subject*1e999", "1e999", "finite and not negative"),
        ("2*3", "2*3", "needs a weight bias"),
        ("recency + 2", "2", "not a bias"),
        ("r2l | knn", "knn", "-> knn"),
        ("base -> knn | memory(2)", "knn | memory(2)", "only a learner"),
        ("base -> knn(metric=mvd)", "mvd", "Did you mean `mvdm`?"),
        ("keep(2nd)", "nd", "quotation marks"),
        ("keep(np*)", ")", "quotation marks"),
        ('keep("a)', '"', "never closed"),
        ("keep()", "keep()", "needs `features`"),
        ("memory({5..9})", "{5..9}", "`search`"),
        ("memory({9..5})", "{9..5}", "upwards"),
        ("__import__('os')", "__import__('os')", "no bias called"),
    ],
)
def test_an_error_has_a_caret_a_cause_and_a_remedy(cli, expression, marked, said):
    message = cli("plan", expression, code=2).err
    _, line, carets, *_ = message.split("\n")
    line = line.replace("語", "XX") + " "
    assert line[carets.index("^") : len(carets)] in (marked, f"n={marked}")
    assert said in message
    assert "Traceback" not in message
    assert not any(token in message for token in ("NAME", "LPAR", "$END"))


def test_a_need_that_the_data_lacks_has_a_caret(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a,class\nx,p\ny,q\n")
    message = cli("eval", "t.csv", "-e", "base | r2l", code=2).err
    assert "`r2l` needs constituents" in message
    assert "  base | r2l\n         ^^^\n" in message
    assert "uniform" in message


def test_stages_out_of_order_get_a_notice(cli):
    assert "this plan is: r2l | memory(2)" in cli("plan", "memory(2) | r2l").err
    assert not cli("plan", "r2l | memory(2)").err


def test_a_thousand_terms():
    cases = [Case(features={f"f{n}": word for n in range(1000)}, class_=word) for word in "ab"]
    model = Model(" + ".join(f"focus(f{n})*2" for n in range(1000))).fit(cases)
    assert model.classify(cases[1]).prediction == "b"


def test_the_deepest_nesting_works_and_no_more():
    def nested(depth):
        return "(base + 1*" * depth + "base" + " | base)" * depth

    assert len(compile_plan(nested(limits.EXPRESSION_DEPTH)).weight) == 2 * limits.EXPRESSION_DEPTH + 1
    for outsize in (nested(limits.EXPRESSION_DEPTH + 1), "(" * 50_000, "base + " * 20_000 + "base"):
        with pytest.raises(ExpressionError, match="limit"):
            compile_plan(outsize)


@pytest.mark.parametrize("step", ["p + p", "p*1"])
def test_named_plans_cannot_grow_without_bound(step):
    named = {"p": parse("base")}
    with pytest.raises(ExpressionError, match="limits"):
        for _ in range(1000):
            named["p"] = define(parse("p"), parse(step), dict(named))
            expand(parse("p"), Registry.installed(), named)


@pytest.mark.parametrize("text", ['(a | b)*2 + c? -> d(e=[1, {f, "g"}])', "{a, b | c({5..9})}", "(a + b)?"])
def test_a_tree_prints_as_it_was_written(text):
    assert show(parse(text)) == text
