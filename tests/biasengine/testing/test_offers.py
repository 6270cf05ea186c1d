import json
from pathlib import Path

import pytest

HEAD = "import numpy as np\nfrom biasengine.plugin import *\n"
FAULTY = {
    "metrics": "(Metric):\n def costs(self, s, f, a, b): return np.random.rand(len(a), len(b))",
    "vote_rules": "(VoteRule):\n def vote(self, n): return 1 + np.full(len(n.row), len(n.total))",
    "scores": "(Score):\n def marks(self, judged): return [judged.right / len(judged.right)]",
}


@pytest.mark.parametrize("kind", ["definitions", "metric", "vote", "score", "task"])
def test_what_plugins_new_writes_works_and_passes(cli, kind, monkeypatch):
    files = json.loads(cli("plugins", "new", "mine", "--kind", kind, "--json").out)["files"]
    plugin, data = Path(files[2]).absolute(), Path(files[-1]).absolute()
    assert "mine passes" in cli("plugins", "check", plugin, "--data", data).out
    assert ("mine passes" in cli("plugins", "check", plugin).out) == (kind != "task")
    written = {}
    exec(Path(files[3]).read_text(), written)
    monkeypatch.chdir("mine")
    written["biasengine"] = lambda *arguments: cli(*arguments, "--plugin", plugin).out
    written["test_is_used_on_some_cases"]()
    if kind == "task":
        cli("fit", data, "--task", "mine", "-o", "m.model", "--plugin", plugin)
        assert "dish\tes" in cli("predict", "m.model", data, "--plugin", plugin).out


@pytest.mark.parametrize(
    ("hook", "rule"), [("metrics", "deterministic"), ("vote_rules", "any batch"), ("scores", "any batch")]
)
def test_a_faulty_offer_is_caught(cli, hook, rule):
    Path("p.py").write_text(
        f"{HEAD}class Bad{FAULTY[hook]}\n@hookimpl\ndef biasengine_{hook}(): return [Bad]\n"
    )
    assert rule in cli("plugins", "check", "bad", "--plugin", "p.py", code=2).err


def test_what_was_not_checked_is_named(cli):
    Path("mine.bias").write_text(
        "let a(n) = memory(n)\nlet b = x > 1\nlet c = weigh(Unknown)\n"
        "let c2 = memory({1..3})\nlet d = knn(k=3)\n"
    )
    found = [json.loads(line) for line in cli("plugins", "check", "mine.bias", "--json").out.splitlines()]
    assert [(bool(r["passed"]), bool(r["not_checked"])) for r in found] == [(False, True)] * 4 + [
        (True, False)
    ]
    assert "passes" in cli("plugins", "check", "a(2)", "--plugin", "mine.bias").out
    for misspelt in ("base | memroy(2)", "memroy(2)"):
        Path("mine.bias").write_text(f"let a = {misspelt}\n")
        assert "memory" in cli("plugins", "check", "mine.bias", code=2).err
