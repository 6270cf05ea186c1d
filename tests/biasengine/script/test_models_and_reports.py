import json

import pytest

from biasengine import BiasEngineError, Model, Registry
from biasengine.operations.session import Session
from biasengine.script.interpreter import Interpreter

pytestmark = pytest.mark.usefixtures("examples")

NOUNS = 'load "plurals.csv" jobs=1\n'
VERBS = "lemma,form\nsing,sang\nring,rang\nwalk,walked\ntalk,talked\nhop,hopped\n"
WUGS = (
    "lemma,form,rating\nting,tang,5\nting,tinged,4\nmalk,malked,7\nmalk,mulk,1\ngop,gopped,6\ndalk,dalked,6\n"
)
BIAS = """from biasengine.plugin import Proposal, hookimpl
def report(cases): return Proposal(2.0)
@hookimpl
def biasengine_weight_biases(): return [report]
"""


@pytest.fixture
def run(cli):
    return lambda text: [json.loads(line) for line in cli("run", "--json", "-c", text).out.splitlines()]


def test_a_loaded_model_changes_as_the_commands_change_it(cli, run, examples):
    (examples / "more.csv").write_text((examples / "plurals.csv").read_text().replace("ies\n", "x\n"))
    for name in "ab":
        cli("fit", "plurals.csv", "-e", "gain_ratio", "--seed", 4, "-o", name)
    cli("remove", "a", 2, 49)
    cli("add", "a", "more.csv")
    cli("remove", "a", 3)
    run('load "b"\nremove 2, 49\nadd "more.csv"\nremove "3"\nsave "b"')
    changed = Model.load("b")
    assert (changed.expression, changed.seed, changed.cases.ids()[:3]) == ("gain_ratio", 4, ["1", "4", "5"])
    assert changed.cases.ids() == Model.load("a").cases.ids()
    assert (
        cli("predict", "b", "plurals.csv", "--proba").out == cli("predict", "a", "plurals.csv", "--proba").out
    )


def test_a_typed_case_is_added_and_removed(run):
    ask = "ask last=q keep(last)\n"
    before, added, removed = run(f"{NOUNS}{ask}add last=q plural=new id=mine\n{ask}remove mine\n{ask}")
    assert added["cases"][0]["votes"] == {"new": 1}
    assert removed["cases"][0]["votes"] == before["cases"][0]["votes"]


def test_a_failed_change_loses_nothing(cli):
    cli("fit", "plurals.csv", "-o", "m")
    interpreter = Interpreter(Session(Registry.installed(), {}))
    interpreter.run_lines(['load "m"'], None)
    with pytest.raises(BiasEngineError, match="`999`"):
        interpreter.run_lines(["remove 1 999"], None)
    assert len(interpreter.loaded.cases) == 49
    cli("remove", "m", 5)
    with pytest.raises(BiasEngineError, match="has changed since it was loaded"):
        interpreter.run_lines(['save "m"'], None)
    assert len(Model.load("m")) == 48


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        ('compare base, "g r"=gain_ratio score=brier,accuracy', ["--score", "brier,accuracy"]),
        ('compare base, "g r"=gain_ratio repeats=2', ["--repeats", 2]),
        ('compare base, "g r"=gain_ratio\nsizes 10,50%', ["--sizes", "10,50%"]),
    ],
)
def test_the_prompt_scores_and_reports_as_eval_does(cli, run, examples, script, flags):
    found = run(f'load "plurals.csv" folds=3 stratify=true jobs=1\n{script}\nreport "a.csv"')[-1]
    plans = ["-e", "base", "-e", "g r=gain_ratio", "--folds", 3, "--stratify", "--jobs", 1]
    expected = json.loads(cli("eval", "plurals.csv", *plans, *flags, "--report", "b.csv", "--json").out)
    assert found == {"statement": found["statement"], "data": ["plurals.csv"], "variables": {}, **expected}
    named = [line.rpartition(",")[0] for line in (examples / "a.csv").read_text().splitlines()]
    assert named == (examples / "b.csv").read_text().splitlines()


def test_words_are_asked_and_rated_as_by_the_commands(cli, run, examples):
    (examples / "verbs.csv").write_text(VERBS)
    (examples / "wugs.csv").write_text(WUGS)
    asked, _, rated, by_file, compared = run(
        'load "verbs.csv" task=inflect\nask "ting" r2l -> gcm(5)\nsave "m"\nrate "wugs.csv"\n'
        'rate "m" "wugs.csv"\ncompare base, r2l -> gcm(5) ratings="wugs.csv"\nreport "r.md"'
    )
    assert asked["cases"][0]["prediction"] == "tang"
    assert rated["scores"] == by_file["scores"]
    assert by_file == {
        "statement": "rate",
        "data": ["m", "wugs.csv"],
        "variables": {},
        **json.loads(cli("rate", "m", "wugs.csv", "--json").out),
    }
    assert compared["results"][1]["pearson"] == rated["pearson"]
    assert f"{rated['pearson']:.3f}" in (examples / "r.md").read_text()


@pytest.mark.parametrize("name", ["load", "rate", "cases"])
def test_a_plan_cannot_have_a_statements_name(cli, name):
    assert f"`{name}` is a statement" in cli("run", "-c", f"let {name} = gain_ratio", code=2).err


def test_a_strangers_bias_with_a_statements_name_is_scored_by_compare(cli, examples):
    (examples / "p.py").write_text(BIAS)
    assert "report*2" in cli("run", "--plugin", "p.py", "-c", f'{NOUNS}compare report*2\nreport "r.csv"').out
    assert "report*2" in (examples / "r.csv").read_text()


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("compare a=base, a=uniform", "two plans have the label `a`"),
        ("add last=q", "needs its class"),
        ('report "plurals.csv"', "is an input"),
        ('save "m"\nload "m" "plurals.csv"', "Load it alone"),
        ("compare base by=kind", "no column `kind`"),
        ('compare base ratings="plurals.csv" repeats=2', "does not go with"),
    ],
)
def test_a_mistake_is_explained(cli, script, said):
    assert said in cli("run", "-c", NOUNS + script, code=2).err


def test_the_order_of_a_plans_phases_is_noted_once(cli):
    done = cli("run", "-c", f"{NOUNS}let late = top(2) | gain_ratio\nlate\nerrors\nplan late")
    assert done.err.count("the phases always run") == 1


def test_explain_and_predict_take_the_options_of_their_commands(cli):
    cli("fit", "plurals.csv", "-e", "base", "-o", "m")
    assert (
        cli("run", "-c", 'predict "m" "plurals.csv" top=2').out
        == cli("predict", "m", "plurals.csv", "--top", 2).out
    )
    for option, flags in ("", []), ("full=true", ["--full"]):
        expected = cli("explain", "plurals.csv", "-e", "base", "--case", 3, *flags).out
        assert cli("run", "-c", f"{NOUNS}explain 3 base {option}").out == expected
        assert ("weight  from" in cli("run", "-c", f"{NOUNS}ask last=y base {option}").out) == bool(option)


def test_annotate_agrees_with_its_command(cli, examples, request):
    text = "I saw the boy who won."
    (examples / "t.txt").write_text(text)
    cli(
        "fit",
        request.config.rootpath / "examples/sentences.conllu",
        "--task",
        "pipeline",
        "--jobs",
        1,
        "-o",
        "m",
    )
    expected = cli("annotate", "t.txt", "--model", "m").out
    assert cli("run", "-c", 'annotate "t.txt" model="m"').out == expected
    assert cli("run", "-c", f'load "m"\nannotate text="{text}"').out == expected


def test_a_number_that_is_one_cases_place_and_anothers_id_removes_neither(cli):
    assert 'remove "13"' in cli("run", "-c", NOUNS + "remove 1 2 3\nremove 10", code=2).err
    cli("run", "-c", NOUNS + 'remove 1 2 3\nremove "10"\nsave "m"')
    assert {"10", "13"} & set(Model.load("m").cases.ids()) == {"13"}


def test_a_typed_case_takes_a_weight_and_a_group(cli, examples):
    (examples / "t.csv").write_text("who,a,n,y\ns1,p,2,A\ns2,q,1,B\n")
    cli("run", "-c", 'load "t.csv" weight=n group=who\nadd a=r n=50 who=s3 class=C\nsave "m"')
    cases = Model.load("m").cases
    assert (cases[2].weight, cases[2].class_, cases.carry("group")[2]) == (50, "C", "s3")


def test_a_tagger_of_tokens_answers_a_typed_sentence(run, request):
    model = (request.config.rootpath / "tests/fixtures/models-2/sequence.model").as_posix()
    [said] = run(f'load "{model}"\nask "Omar left New York"')
    assert [case["prediction"] for case in said["cases"]] == ["B-PER", "O", "B-LOC", "I-LOC"]
