"""The engine treats all tasks alike: it asks a task what it does, and never of which class it is."""

import ast
import re
from pathlib import Path

import biasengine


def _particular_tasks(source):
    """The classes of task, other than `Task` itself, that some source defines or checks for."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef) and "Task" in map(ast.unparse, node.bases):
            found.append(node.name)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
            subject, wanted = map(ast.unparse, node.args)
            if wanted != "Task" and (re.search(r"\btask$", subject) or re.search(r"\wTask\b", wanted)):
                found.append(wanted)
    return found


def test_the_engine_knows_no_particular_task():
    files = Path(biasengine.__file__).parent.rglob("*.py")
    assert {file: found for file in files if (found := _particular_tasks(file.read_text("utf-8")))} == {}


def test_the_check_finds_them():
    source = (
        "class A(Task): ...\nisinstance(reader.task, A)\nisinstance(x, PipelineTask)\nisinstance(x, Task)"
    )
    assert _particular_tasks(source) == ["A", "A", "PipelineTask"]
