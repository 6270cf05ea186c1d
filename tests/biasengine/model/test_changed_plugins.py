"""A model refuses plugins, lexicons and taggers that compute something else, until it is fitted again."""

import shlex
from pathlib import Path

import pytest

from biasengine import BiasEngineError, Model, Registry
from biasengine.model.storage import saving

HEAD = "import numpy as np\nfrom biasengine.plugin import *\n"
PLUGINS = {
    "weight": """
def mine(cases):
    return Proposal(3.0, where=cases.values.isin(["LETTER"]))
@hookimpl
def biasengine_weight_biases():
    return [mine]
""",
    "relabel": """
def mine(cases):
    return cases.with_values({"x": Symbols.of([str(value == "LETTER") for value in cases.column("x")])})
@hookimpl
def biasengine_relabel_biases():
    return [mine]
""",
    "metric": """
class Mine(Metric):
    def coordinates(self, state, feature, values):
        return Coordinates(np.array([[value == "LETTER"] for value in values], float), offset=0.5, span=10)
@hookimpl
def biasengine_metrics():
    return [Mine]
""",
    "vote": """
class Mine(VoteRule):
    def vote(self, neighbours):
        return 1 / (neighbours.distance + "xab".index("LETTER"))
@hookimpl
def biasengine_vote_rules():
    return [Mine]
""",
}
PLANS = {"metric": "uniform -> knn(metric=mine)", "vote": "uniform -> mine(k=3)"}
FLAGS = "--plugin", "mine.py"


def write_plugin(kind, letter, more=""):
    Path("mine.py").write_text(HEAD + PLUGINS[kind].replace("LETTER", letter) + more)


@pytest.fixture
def fit(cli):
    Path("t.csv").write_text("x,y,class\na,c,p\nb,d,q\ne,c,q\na,d,p\n")
    return lambda name, kind="": cli("fit", "t.csv", "-e", PLANS.get(kind, "mine"), "-o", name, *FLAGS)


@pytest.mark.parametrize("kind", PLUGINS)
def test_a_changed_plugin_is_refused_until_the_model_is_fitted_again(cli, fit, kind):
    write_plugin(kind, "a")
    fit("m", kind)
    before = cli("predict", "m", "t.csv", *FLAGS).out
    write_plugin(kind, "a", "# a new version\n")
    assert cli("predict", "m", "t.csv", *FLAGS).out == before

    write_plugin(kind, "b")
    fit("fresh", kind)
    with pytest.raises(BiasEngineError, match="no longer computes"):
        Model.load("m", registry=Registry(["mine.py"]))
    Model.load("m", registry=Registry(["mine.py"]), refit=True).save("by-python")
    cli("run", "-", *FLAGS, stdin='load "m" refit=true\nsave "by-prompt"\n')
    said = cli("predict", "m", "t.csv", *FLAGS, code=2).err
    cli(*shlex.split(next(line for line in said.splitlines() if "biasengine refit" in line))[1:])
    for name in "m", "by-python", "by-prompt":
        assert cli("explain", name, "t.csv", *FLAGS).out == cli("explain", "fresh", "t.csv", *FLAGS).out


def test_an_earlier_format_is_checked_by_its_relabelled_cases(cli, fit, monkeypatch):
    write_plugin("relabel", "a")
    with monkeypatch.context() as patch:
        patch.setattr(saving, "plugin_results", lambda *_: None)
        fit("m")
    cli("predict", "m", "t.csv", *FLAGS)
    write_plugin("relabel", "b")
    assert "no longer computes" in cli("predict", "m", "t.csv", *FLAGS, code=2).err


def treebank(name, noun="zorb", tag="NOUN"):
    words = [(noun, tag, 0, "root"), ("who", "PRON", 3, "nsubj"), ("ran", "VERB", 1, "acl:relcl")]
    lines = [
        f"{number}\t{form}\t{form}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for number, (form, upos, head, relation) in enumerate(words, 1)
    ]
    Path(name).write_text("".join(lines) + "\n")


def test_a_changed_lexicon_is_refused_until_the_cases_are_made_again(cli):
    treebank("a.conllu")
    treebank("b.conllu", "blick")
    Path("l.tsv").write_text("zorb\tperson\nblick\tplant\n")
    for name in "m", "grown":
        cli("fit", "a.conllu", "--task", "relpron", "-e", "base", "--lexicon", "l.tsv", "-o", name)
    cli("add", "grown", "b.conllu")
    Path("l.tsv").write_text("# sorted\nblick,plant\nzorb,person\n")
    cli("predict", "m", "a.conllu")

    Path("l.tsv").write_text("zorb\tanimal\n")
    for command in ["predict"], ["add"], ["predict", "--lexicon", "l.tsv"]:
        assert "biasengine refit MODEL" in cli(*command, "m", "a.conllu", code=2).err
    cli("refit", "m")
    cli("predict", "m", "a.conllu")
    assert "animal" in Model.load("m").cases.batch.values.distinct()[0]
    assert "biasengine fit" in cli("refit", "grown", code=2).err
    assert len(Model.load("grown")) == 2


def test_a_changed_tagger_is_refused(cli):
    treebank("a.conllu")
    cli("fit", "a.conllu", "--task", "pos", "-e", "base", "-o", "pos")
    cli("fit", "a.conllu", "--task", "relpron", "-e", "base", "--tagger", "pos", "-o", "m")
    before = Path("pos").read_bytes()
    Path("a.conllu").replace("a.conll")
    cli("fit", "a.conll", "--format", "conllu", "--task", "pos", "-e", "base", "-o", "pos")
    Path("a.conll").replace("a.conllu")
    assert Path("pos").read_bytes() != before
    cli("predict", "m", "a.conllu")

    treebank("b.conllu", tag="PROPN")
    cli("fit", "b.conllu", "--task", "pos", "-e", "base", "-o", "pos")
    assert "has changed" in cli("predict", "m", "a.conllu", code=2).err
    cli("refit", "m")
    cli("predict", "m", "a.conllu")
