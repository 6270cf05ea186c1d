import json
import sys
import textwrap

import pytest

from biasengine import Model, Registry
from biasengine.plugin.hooks import HOOK_OF, Hooks

pytestmark = pytest.mark.usefixtures("examples")

HEAD = "import numpy as np\nfrom biasengine.plugin import *\n"


def plugin(body, hook="weight_biases", offer="mine"):
    return f"{HEAD}{textwrap.dedent(body)}\n@hookimpl\ndef biasengine_{hook}():\n    return [{offer}]\n"


GOOD = plugin("def mine(cases, boost: float = 2):\n    return Proposal(boost, where=cases.order == 0)")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a distribution as pip would, with an entry point that is always called `same`."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def lay_out(package, source):
        module = package.replace("-", "_")
        (site / f"{module}.py").write_text(source)
        info = site / f"{module}-1.2.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[biasengine]\nsame = {module}\n")
        monkeypatch.syspath_prepend(site)
        return site / f"{module}.py"

    yield lay_out
    for file in site.glob("*.py"):
        sys.modules.pop(file.stem, None)


def first_weight(cli, expression, *more):
    return json.loads(cli("apply", "who.yaml", "-e", expression, "--json", *more).out)[0]["weights"]["s"]


@pytest.mark.parametrize(
    "source",
    [
        "raise RuntimeError('boom')",
        "import sys; sys.exit(3)",
        "def (",
        "x = 1",
        "biasengine_hook_version = 99\n" + GOOD,
        plugin("", "wieght_biases", ""),
        plugin("", offer="1 / 0"),
        plugin("", offer="42"),
        plugin("def mine(cases, table: dict): ..."),
        plugin("def mine(): ..."),
    ],
)
def test_a_broken_plugin_gets_one_warning_and_the_rest_works(cli, install, source):
    install("bad-one", source)
    install("good-one", GOOD)
    outcome = cli("eval", "who.yaml", "-e", "r2l | mine*2")
    assert outcome.err.count("warning") == 1
    assert "bad-one" in outcome.err
    assert "Traceback" not in outcome.err
    assert "left out" in cli("plugins").out


def test_debug_shows_a_plugins_traceback(cli, examples):
    (examples / "bad.py").write_text("raise RuntimeError('boom')")
    assert 'bad.py", line 1' in cli("plan", "base", "--plugin", "bad.py", "--debug").err


def test_one_name_from_two_packages(cli, install):
    install("first-pack", GOOD)
    install("second-pack", GOOD.replace("= 2", "= 3"))
    message = cli("plan", "mine", code=2).err
    assert "`first_pack.mine` or `second_pack.mine`" in message
    assert (first_weight(cli, "first-pack.mine"), first_weight(cli, "second_pack.mine")) == (2, 3)


def test_a_plugin_both_installed_and_named_loads_once(cli, install):
    file = install("pack", GOOD)
    assert first_weight(cli, "mine(5)", "--plugin", file, "--plugin", file) == 5


def test_a_model_keeps_its_meaning_and_says_what_to_install(cli, install, examples):
    file = install("first-pack", GOOD)
    cli("fit", "who.yaml", "-e", "mine", "-o", "m")
    expected = cli("predict", "m", "who.yaml", "--json").out
    install("second-pack", GOOD.replace("== 0", "== 1"))
    assert cli("predict", "m", "who.yaml", "--json").out == expected
    (file.parent / "first_pack-1.2.dist-info" / "entry_points.txt").unlink()
    assert "pip install first-pack==1.2" in cli("predict", "m", "who.yaml", code=2).err


def test_a_model_never_loads_a_plugin_file_by_itself(cli, examples):
    (examples / "my_bias.py").write_text(GOOD)
    cli("fit", "who.yaml", "-e", "my_bias.mine", "-o", "m", "--plugin", "my_bias.py")
    assert "--plugin my_bias.py" in cli("predict", "m", "who.yaml", "--json", code=2).err
    assert cli("--plugin=my_bias.py", "predict", "m", "who.yaml", "--json").out


@pytest.mark.parametrize(
    ("hook", "result", "said"),
    [
        ("weight_biases", "1 / 0", "failed: ZeroDivisionError"),
        ("weight_biases", "exit(1)", "failed: SystemExit"),
        ("weight_biases", "None", "returned NoneType, not a Proposal"),
        ("weight_biases", "Proposal('heavy')", "not numbers"),
        ("weight_biases", "Proposal(np.ones(99))", "of the shape (99,)"),
        ("weight_biases", "Proposal(np.nan)", "not finite"),
        ("weight_biases", "Proposal(-1)", "negative"),
        ("relabel_biases", "[]", "not a Batch or a Relabelled"),
        ("relabel_biases", "cases.take(slice(1))", "gave no `source`"),
        ("relabel_biases", "Relabelled(cases, source=np.arange(len(cases))[::-1])", "never falling"),
        ("discard_biases", "weights * 2", "only lowers"),
    ],
)
def test_nonsense_from_a_bias_is_named_with_a_caret(cli, examples, hook, result, said):
    arguments = "cases, weights" if hook == "discard_biases" else "cases"
    (examples / "odd.py").write_text(plugin(f"def mine({arguments}):\n    return {result}", hook))
    message = cli("eval", "who.yaml", "-e", "mine", "--plugin", "odd.py", code=2).err
    assert "`mine` of odd" in message
    assert said in message
    assert "  mine\n  ^^^^" in message


def test_parameters_come_from_a_signature_with_postponed_annotations(cli, examples):
    body = '''
        from typing import Annotated, Literal
        def mine(cases: Batch, side: Literal["left", "right"], *, at: Annotated[int, Between(0, 3)] = 0):
            """Favour one side."""
            return Proposal(7, where=cases.order == at)
    '''
    (examples / "p.py").write_text("from __future__ import annotations\n" + plugin(body))
    assert first_weight(cli, "mine(left)", "--plugin", "p.py") == 7
    assert "`left` or `right`" in cli("plan", "mine(up)", "--plugin", "p.py", code=2).err
    assert "from 0 to 3" in cli("plan", "mine(left, at=4)", "--plugin", "p.py", code=2).err
    assert "Favour one side." in cli("plugins", "show", "mine", "--plugin", "p.py").out


STRANGERS = {
    "scores": (
        """
        class Mine(Score):
            def marks(self, judged):
                return [judged.right * 0 + 0.125]
        """,
        ["eval", "t.csv", "--score", "mine"],
        "0.125",
    ),
    "metrics": (
        """
        class Mine(Metric):
            def costs(self, state, feature, problem, stored):
                return np.array([[1.0 * (a.lower() != b.lower()) for b in stored] for a in problem])
        """,
        ["eval", "t.csv", "--loo", "-e", "base -> knn(metric=mine)"],
        "100.0",
    ),
    "vote_rules": (
        """
        class Mine(VoteRule):
            def __init__(self, width: float = 1.0):
                self.width = width
            def vote(self, neighbours):
                return np.exp(-((neighbours.distance / self.width) ** 2))
        """,
        ["explain", "t.csv", "--full", "--case", "1", "-e", "base -> mine(2, k=all)"],
        "q 1.558, p 0.7788",
    ),
    "case_biases": (
        """
        def Mine(cases, n: int = 1):
            return cases.weights * n
        Mine.name = "mine"
        """,
        ["explain", "t.csv", "--full", "--case", "1", "-e", "mine(7)"],
        "7 after mine(n=7)",
    ),
    "plans": (
        """
        def Mine(cases):
            return f"uniform*{len(cases)}"
        Mine.name = "mine"
        """,
        ["explain", "t.csv", "--case", "1", "-e", "mine"],
        "uniform*3",
    ),
    "learners": (
        """
        class Mine(Learner):
            def fit(self, training):
                return training.classes.names.index("q")
            def apply(self, state, problems):
                return Votes.from_table(np.eye(2)[[state] * len(problems.rows)])
        """,
        ["eval", "t.csv", "--test", "t.csv", "-e", "base -> mine"],
        "50.0",
    ),
    "answer_stages": (
        """
        def Mine(poll):
            return [{"un" + answer: vote for answer, vote in votes.items()} for votes in poll.votes]
        Mine.name = "mine"
        """,
        ["explain", "t.csv", "--case", "1", "-e", "base -> mine"],
        "unp",
    ),
    "formats": (
        """
        class Mine(Format):
            suffixes = (".words",)
            def __init__(self, letters: int = 1):
                self.letters = letters
            def read(self, source, expected):
                words = [line.strip() for line in source.lines()]
                yield Rows(CaseBase.of(Case(features={"end": w[-self.letters:]}, class_=w[0]) for w in words))
        """,
        ["apply", "t.words", "--letters", "2"],
        "end=at",
    ),
    "functions": (
        """
        def Mine(x: Symbols, times: int = 2):
            return x.map(lambda text: text * times)
        """,
        ["apply", "t.csv", "-e", "derive(g = Mine(f, 3))"],
        "g=aaa",
    ),
    "proposers": (
        """
        class Mine(Proposer):
            def propose(self, rows, classes):
                return [Hypothesis("capitals", "derive(f = lower(f))", "derive(f = lower(f))")]
        """,
        ["search", "t.csv", "--folds", "4", "--budget", "6", "--no-nested"],
        "best plan: derive(f = lower(f))",
    ),
    "tasks": (
        """
        class Mine(Task):
            recommended = "uniform*3"
            def extract(self, part, solved):
                return part.cases
            def write(self, part, model, proba):
                return ""
        """,
        ["apply", "t.csv", "--task", "mine"],
        "f=a 3",
    ),
    "commands": (
        """
        import click
        @click.command("count")
        @click.pass_obj
        def Mine(registry):
            click.echo(f"{len(registry.plugins)} plugins")
        """,
        ["count"],
        " plugins",
    ),
}


@pytest.mark.parametrize("hook", STRANGERS)
def test_a_stranger_can_use_every_other_hook(cli, examples, hook):
    body, arguments, shown = STRANGERS[hook]
    (examples / "p.py").write_text(plugin(body, hook, "Mine"))
    (examples / "t.csv").write_text("f,class\na,p\nA,p\nb,q\nB,q\n")
    (examples / "t.words").write_text("cat\nhat\n")
    assert shown in cli(*arguments, "--plugin", "p.py").out


def test_every_hook_is_tried_here_and_documented(request):
    manual = (request.config.rootpath / "docs" / "plugins.md").read_text()
    tried = {
        f"biasengine_{hook}" for hook in [*STRANGERS, "weight_biases", "relabel_biases", "discard_biases"]
    }
    hooks = {name for name in vars(Hooks) if name.startswith("biasengine_")}
    assert hooks == tried == set(HOOK_OF.values())
    assert all(hook in manual for hook in hooks)


def test_every_built_in_loads_and_has_a_docstring():
    registry = Registry()
    assert all(offer.doc for offer in registry.offers(*HOOK_OF))
    assert not registry.failures


@pytest.mark.parametrize(
    ("bias", "message"),
    [
        (
            "class Mine:\n def fit(self, cases, classes): self.n = 1\n"
            " def apply(self, state, cases): return Proposal(self.n)",
            "on `self`",
        ),
        ("def Mine(cases): return Proposal(2, where=cases.order)", "truth values"),
    ],
)
def test_common_slips_of_authors_are_named(cli, examples, bias, message):
    hook = "@hookimpl\ndef biasengine_weight_biases(): return [Mine]"
    (examples / "m.py").write_text(f"from biasengine.plugin import *\n{bias}\nMine.name = 'mine'\n{hook}\n")
    assert message in cli("eval", "who.yaml", "--plugin", "m.py", "-e", "mine", code=2).err


def test_two_files_cannot_have_one_name(cli, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        source = (
            f"from biasengine.plugin import *\n@hookimpl\ndef biasengine_metrics(): return []  # {folder}"
        )
        (tmp_path / folder / "m.py").write_text(source)
    assert "Rename one" in cli("plugins", "--plugin", "a/m.py", "--plugin", "b/m.py", code=2).err


def test_a_strangers_name_wins_over_a_built_in(cli, examples):
    (examples / "p.py").write_text(plugin("def frequency(cases):\n    return Proposal(7)", offer="frequency"))
    done = cli("apply", "plurals.csv", "-e", "frequency | biasengine.frequency(0)", "--plugin", "p.py")
    assert " 7," in done.out
    assert "write `biasengine.frequency` for the built-in" in done.err


def test_a_strangers_learner_wins_but_commands_are_taken(cli, examples):
    learner, command = STRANGERS["learners"][0], STRANGERS["commands"][0].replace("count", "remove")
    (examples / "p.py").write_text(plugin(learner.replace("Mine", "Gcm"), "learners", "Gcm"))
    (examples / "c.py").write_text(plugin(command, "commands", "Mine"))
    (examples / "t.csv").write_text("f,class\na,p\nb,q\n")
    done = cli("eval", "t.csv", "--test", "t.csv", "-e", "-> gcm", "--plugin", "p.py", "--json")
    assert json.loads(done.out)["results"][0]["accuracy"] == 0.5
    assert "`gcm` means the learner of p" in done.err
    assert "Missing argument 'MODEL'" in cli("remove", "--plugin", "c.py", code=2).err


def test_a_named_plan_wins_over_a_built_in(cli, examples):
    (examples / "biasengine.yaml").write_text("plans:\n  capacity: r2l | memory(3)\n")
    done = cli("plan", "capacity")
    assert "r2l | memory(3)" in done.out
    assert "now means your plan" in done.err


SHADOWS = (
    plugin(
        "def recency(cases):\n    return Proposal(7)\ndef base(cases):\n    return Proposal(5)",
        offer="recency, base",
    )
    + "def doubled():\n    return 'recency*2'\n@hookimpl\ndef biasengine_plans():\n    return [doubled]\n"
)


def test_a_packages_plan_means_its_own_offers_first(cli, examples):
    (examples / "p.py").write_text(SHADOWS)
    (examples / "q.py").write_text(plugin("def recency(cases):\n    return Proposal(1)", offer="recency"))
    both = "--plugin", "p.py", "--plugin", "q.py"
    assert "Choose one" in cli("plan", "recency", *both, code=2).err
    assert "p.recency*2" in cli("plan", "doubled", *both).out


def test_the_recommended_plan_means_the_built_ins(cli, examples):
    (examples / "p.py").write_text(SHADOWS)
    cli("fit", "plurals.csv", "-o", "m.model", "--plugin", "p.py")
    assert Model.load("m.model").expression == "base"  # it opens without the plugin
    assert "means the weight bias of p" not in cli("eval", "plurals.csv", "--plugin", "p.py").err


def test_a_stored_model_means_what_it_meant_whatever_is_loaded_later(cli, examples):
    (examples / "p.py").write_text(SHADOWS)
    for expression in ("base", "base | auto", "base | recommended"):
        cli("fit", "plurals.csv", "-e", expression, "-o", "m.model")
        before, after = (
            Model.load("m.model", registry=Registry(files), refit=True) for files in ([], ["p.py"])
        )
        assert "biasengine.base" in after.expression
        assert after.expression.replace("biasengine.", "") == before.expression


def test_a_misspelt_optional_method_gets_a_notice(cli, examples):
    body = STRANGERS["metrics"][0].rstrip() + "\n            def leftout(self): ...\n"
    (examples / "p.py").write_text(plugin(body, "metrics", "Mine"))
    assert "mean `left_out`?" in cli("plan", "-> knn(metric=mine)", "--plugin", "p.py").err
