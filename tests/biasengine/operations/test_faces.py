"""The commands, the prompt and Python take the same options, and give the same results with them."""

import inspect
import json

import click
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import biasengine
from biasengine.cli.main import COMMANDS
from biasengine.cli.main import biasengine as commands
from biasengine.operations.declaring import OPERATIONS
from biasengine.operations.session import Session
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.completion import ScriptCompleter
from biasengine.script.interpreter import Interpreter

pytestmark = pytest.mark.usefixtures("examples")

SHARED = [name for name, operation in OPERATIONS.items() if operation.statement]
LOAD = 'load "plurals.csv"\n'


def flags_of(name):
    """A command's own flags, as the prompt would write them."""
    context = click.Context(commands, obj=biasengine.Registry.installed())
    own = [
        option for option in commands.get_command(context, name).params if isinstance(option, click.Option)
    ]
    return {option.opts[-1][2:].replace("-", "_") for option in own} - {"expression", "case"}


def prompt_json(cli, script):
    record = json.loads(cli("run", "--json", "-c", LOAD + script).out)
    del record["statement"], record["data"], record["variables"]
    return record


@pytest.mark.parametrize("name", SHARED)
def test_a_command_and_its_statement_take_the_same_options(cli, name):
    word = OPERATIONS[name].statement.split()[0]
    assert name in COMMANDS
    assert flags_of(name) == set(STATEMENTS[word].options) != set()
    command_help, statement_help = cli(name, "--help").out, cli("run", "-c", f"help {word}").out
    for option in flags_of(name):
        assert f"--{option.replace('_', '-')} " in command_help
        assert f"\n{option} " in statement_help


@pytest.mark.parametrize(("name", "function"), [("eval", "evaluate"), ("search", "search")])
def test_python_takes_them_too(name, function):
    function = getattr(biasengine, function)
    keywords = {p.name for p in inspect.signature(function).parameters.values() if p.kind is p.KEYWORD_ONLY}
    renamed = {"leave_one_out": "loo", "scores": "score", "count_features": "histogram"}
    assert {renamed.get(keyword, keyword) for keyword in keywords} == flags_of(name) | {"registry", "groups"}
    assert all(keyword in function.__doc__ for keyword in keywords)
    with pytest.raises(TypeError, match="Did you mean `folds`"):
        function([], fold=3)


def test_the_prompt_completes_them():
    completer = ScriptCompleter(Interpreter(Session(biasengine.Registry.installed(), {})))

    def offered(text):
        return {found.text for found in completer.get_completions(Document(text), CompleteEvent())}

    assert offered("search base ") == {f"{option}=" for option in flags_of("search")}
    assert {"auc", "brier"} <= offered("search base objective=")


@pytest.mark.parametrize(
    ("flags", "written", "keywords"),
    [
        (
            "--folds 3 --stratify --seed 2",
            "folds=3 stratify=true seed=2",
            {"folds": 3, "stratify": True, "seed": 2},
        ),
        ("--loo --score brier", "loo=true score=brier", {"leave_one_out": True, "scores": "brier"}),
        ("--sizes 10,50% --repeats 2", 'sizes="10,50%" repeats=2', {"sizes": [10, "50%"], "repeats": 2}),
        ("--significance chi-square", "significance=chi-square", {"significance": "chi-square"}),
    ],
)
def test_an_evaluation_is_the_same_in_every_face(cli, flags, written, keywords):
    command = ["eval", "plurals.csv", "-e", "base", "-e", "best=gain_ratio", "--json"]
    expected = json.loads(cli(*command, *flags.split()).out)
    assert expected != json.loads(cli(*command).out)
    assert prompt_json(cli, f"compare base, best=gain_ratio {written}") == expected
    found = biasengine.evaluate(biasengine.read_cases("plurals.csv"), "base", "best=gain_ratio", **keywords)
    assert json.loads(json.dumps(found.to_json())) == expected


def test_a_search_and_its_report_are_the_same_in_every_face(cli, examples):
    space, cases = "{base, gain_ratio}", biasengine.read_cases("plurals.csv")
    flags = ["--no-nested", "--significance", "chi-square", "--report", "a,1.md"]
    expected = cli("search", "plurals.csv", "-e", space, *flags).out
    written = 'nested=false significance=chi-square report="a,2.md"'
    assert cli("run", "-c", f"{LOAD}search {space} {written}").out == f"plurals.csv\n{expected}"
    biasengine.search(cases, space, nested=False, significance="chi-square", report=examples / "a,3.md")
    assert (
        len({(examples / f"a,{face}.md").read_text().replace("plurals.csv; ", "") for face in (1, 2, 3)}) == 1
    )


@pytest.mark.parametrize(
    ("command", "statement"),
    [
        ("errors -e base --folds 3", "errors base folds=3"),
        ("errors", "errors"),
        ("diff -e base -e gain_ratio --loo", "diff base, gain_ratio loo=true"),
        ("explain -e base --case 3 --stratify", "explain 3 base stratify=true"),
        ("explain --case 3 --test new.csv", 'explain 3 test="new.csv"'),
    ],
)
def test_a_command_gives_what_its_statement_gives(cli, examples, command, statement):
    (examples / "new.csv").write_text("".join((examples / "plurals.csv").read_text().splitlines(True)[:6]))
    assert json.loads(cli(*command.split(), "plurals.csv", "--json").out) == prompt_json(cli, statement)


def test_a_statements_options_hold_for_it_alone(cli):
    lines = cli(
        "run", "--json", "-c", 'load "plurals.csv" folds=4\ncompare base folds=3\nbase'
    ).out.splitlines()
    assert [json.loads(line)["method"][:7] for line in lines] == ["3 folds", "4 folds"]


def test_the_prompt_converts_cases_as_the_command_does(cli):
    assert cli("run", "-c", f'{LOAD}cases output="-"').out == cli("cases", "plurals.csv", "-o", "-").out
    assert "needs `output`" in cli("run", "-c", f"{LOAD}cases", code=2).err


def test_diff_needs_two_plans(cli):
    assert "takes two plans" in cli("diff", "plurals.csv", "-e", "base", code=2).err


def test_python_takes_nothing_from_a_folders_settings(cli, examples):
    (examples / "biasengine.yaml").write_text("defaults:\n  folds: 3\n")
    assert "3 folds" in cli("eval", "plurals.csv").out
    assert biasengine.evaluate(biasengine.read_cases("plurals.csv")).method.startswith("10 folds")


def test_help_shows_a_tasks_options_only_with_that_task(cli):
    plain, of_task = cli("eval", "--help").out, cli("eval", "--help", "--task=relpron").out
    assert "\nDividing the cases:\n" in plain
    assert ("--lexicon" in plain, "--delimiter" in plain) == (False, True)
    assert ("--lexicon" in of_task, "--delimiter" in of_task) == (True, False)
