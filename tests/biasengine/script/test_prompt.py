import os
import sys

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from biasengine import Registry
from biasengine.operations.session import Session
from biasengine.script.completion import ScriptCompleter
from biasengine.script.interpreter import Interpreter
from biasengine.script.prompt import Highlighter

ENDLESS = """import time
from biasengine.plugin import hookimpl
def endless(cases):
    print("under way", flush=True)
    time.sleep(600)
@hookimpl
def biasengine_weight_biases(): return [endless]
"""


@pytest.fixture
def interpreter(examples, monkeypatch):
    monkeypatch.chdir(examples)
    interpreter = Interpreter(Session(Registry.installed(), {}))
    interpreter.run_lines(['load "who.yaml"', "let near = r2l | recency", "near"], None)
    return interpreter


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("comp", ["compare"]),
        ("r2l | rece", ["recency"]),
        ("compare base, nea", ["near"]),
        ("explain 3 nea", ["near"]),
        ("compare (rece", ["recency"]),
        ("base -> kn", ["knn"]),
        ("base(mi", ["missing="]),
        ("keep(s, do-n", ["do-np1"]),
        ("near | keep(np2", ["np2"]),
        ('keep("prev', ["prev1"]),
        ("base -> knn(k=2, metric=[overlap, mv", ["mvdm"]),
        ("base -> knn(metric=numeric(prev", ["prev1"]),
        ("base -> knn(adapt=", ["true", "false"]),
        ('load "wh', ["o.yaml"]),
        ('load "x" task=rel', ["relpron"]),
        ('load "x" words', ["words="]),
        ("help rece", ["recency"]),
        ("show cl", ["classes"]),
        ("base # rece", []),
        ("base ) rece", []),
        ("quit q", []),
    ],
)
def test_completion(interpreter, typed, offered):
    found = ScriptCompleter(interpreter).get_completions(Document(typed), CompleteEvent())
    assert [completion.text for completion in found] == offered


def test_only_names_that_exist_are_coloured(interpreter):
    line = 'compare recency, recncy, keep("a") # no'
    pieces = Highlighter(interpreter).lex_document(Document(line))(0)
    assert "".join(text for _, text in pieces) == line
    assert [text for style, text in pieces if style] == ["compare", "recency", "keep", '"a"', "# no"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_prompt_in_a_real_terminal(examples):
    import pexpect

    (examples / "endless.py").write_text(ENDLESS)
    environment = {
        **os.environ,
        "HOME": str(examples),
        "XDG_STATE_HOME": str(examples / "state"),
        "TERM": "xterm",
    }

    def start():
        arguments = ["-m", "biasengine", "repl", "--plugin", "endless.py"]
        return pexpect.spawn(
            sys.executable,
            arguments,
            cwd=examples,
            env=environment | {"PROMPT_TOOLKIT_NO_CPR": "1"},
            encoding="utf-8",
            timeout=90,
        )

    def type_(keys, *awaited):
        child.expect_exact("\x1b[?2004h")  # the prompt has the terminal
        for piece in keys.split("|await|"):
            child.send(piece)
            child.expect_exact(awaited[0])
            awaited = awaited[1:]

    child = start()
    type_('load "wh\t|await|"\r', "o.yaml", "loaded 20 cases")
    type_("recncy\r", "Did you mean `recency`?")
    type_("endless\r|await|\x03", "under way", "Stopped")
    type_("half typed|await|\x03", "typed", "\n")
    type_("r2l |\rrece\t|await|\r", "ncy", "20 cases, 10 folds")
    type_("plan subject*7\r", "learner")
    type_("\x04", "\x1b[?2004l")
    child.expect(pexpect.EOF)
    assert child.wait() == 0

    child = start()
    type_("\x1b[A|await|\r", "subject", "Subject accessibility")
    type_("quit\r", "\x1b[?2004l")
    child.expect(pexpect.EOF)
    assert child.wait() == 0
