"""A reader yields what has arrived on an open pipe, and `predict` answers it."""

import json
import os
import subprocess
import sys
import threading

import pytest

from biasengine import Case, Model
from biasengine.plugin import Expected, Source
from biasengine_plugins.formats.arff import Arff
from biasengine_plugins.formats.c45 import C45
from biasengine_plugins.formats.casefile import CaseFile
from biasengine_plugins.formats.columns import Columns
from biasengine_plugins.formats.delimited import Csv, Tsv
from biasengine_plugins.formats.jsonl import JsonLines
from biasengine_plugins.text.formats.conllu import Conllu

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the pipes here are asked whether they have input")
TRAINED = Expected(False, ("a", "b"), "class")
PATIENCE = 60


@pytest.fixture
def pipe(monkeypatch):
    """Gives the writing end of standard input. A reader that waits for more gets an error."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(reading) as stdin, open(writing, "wb", buffering=0) as file:  # noqa: PTH123
        monkeypatch.setattr("sys.stdin", stdin)
        read1 = stdin.buffer.read1
        stdin.buffer.read1 = lambda size: read1(size) or (b"" if file.closed else pytest.fail("it waits"))
        yield file


@pytest.mark.parametrize(
    ("form", "opening", "row", "after"),
    [
        (Csv(), "a,b\n", "%s,y\n", "\n,\n"),
        (Csv(), "sep=;\nTitle\n\na;b\n", '%s;"y\nz"\r\n', ""),
        (Csv(no_header=True), "", "%s,y\n", ""),
        (Tsv(), "a\tb\n", "%s\ty\n", " \n"),
        (Columns(), "", "%s y\n", "\n"),
        (C45(), "", "%s,y\n", "| a comment\n"),
        (Arff(), "@attribute a string\n@attribute b string\n@data\n", "%s,y\n", "% a comment\n"),
        (JsonLines(), "", '{"a": "%s", "b": "y"}\n', "\n"),
        (JsonLines(), "", '{"features": {"a": "%s"}}\n', ""),
        (CaseFile(), "cases:\n", "- {features: {a: %s}}\n", "# a comment\n"),
    ],
)
def test_each_row_comes_as_it_arrives(pipe, form, opening, row, after, caplog):
    parts = form.read(Source("-", live=True), TRAINED)
    pipe.write(opening.encode())
    for word in "pqr":
        pipe.write((row % word + after).encode())
        assert next(parts).cases.batch.column("a").tolist() == [word]
    burst = (row % "s").encode()
    pipe.write(burst * 100 + burst[:2])
    assert len(next(parts).cases) == 100
    pipe.write(burst[2:])
    pipe.close()
    assert [len(part.cases) for part in parts] == [1]
    assert "rows" not in caplog.text


def test_each_sentence_comes_as_it_arrives(pipe):
    word = "1\t%s\t_\t_\t_\t_\t_\t_\t_\t_\n"
    parts = Conllu().read(Source("-", live=True), Expected(False))
    pipe.write((word % "One" + "\n" + word % "Two").encode())
    assert next(parts).conllu() == word % "One" + "\n"
    pipe.write(b"\n")
    second = next(parts)
    assert (second.before[0].text(), second.sentences[0].text()) == ("One", "Two")
    pipe.close()
    assert list(parts) == []


@pytest.mark.parametrize("form", [Csv(), JsonLines(), CaseFile()])
def test_a_pipe_may_close_before_any_case(pipe, form):
    pipe.close()
    assert list(form.read(Source("-", live=True), TRAINED)) == []


def test_predict_answers_while_the_pipe_is_open_and_ends_quietly(tmp_path):
    cases = [Case(features={"word": word}, class_=word.upper()) for word in ("can", "cat")]
    Model("base").fit(cases).save(tmp_path / "m")
    command = [sys.executable, "-m", "biasengine", "predict", tmp_path / "m", "-", "--json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        timer = threading.Timer(PATIENCE, process.kill)
        timer.start()
        for word in ("cat", "can"):
            print(word, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["prediction"] == word.upper()
        assert process.communicate() == ("", "")
        timer.cancel()
    assert process.returncode == 0
