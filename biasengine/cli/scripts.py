"""`biasengine run` and `biasengine repl`."""

import sys
from collections.abc import Sequence
from typing import Annotated

from biasengine.core.errors import InputError, notice
from biasengine.core.files import STANDARD_STREAM, Source
from biasengine.data.declared import Option, RunOptions
from biasengine.operations.declaring import operation
from biasengine.operations.workspace import Request, Workspace
from biasengine.script.checking import check_script
from biasengine.script.interpreter import Interpreter


@operation("run [SCRIPT] [ARGUMENT]...")
def run(
    work: Workspace,
    request: Request,
    options: RunOptions,
    *,
    texts: Annotated[Sequence[str], Option("Statements to run; may be repeated.", "TEXT", word="c")] = (),
    check: Annotated[bool, Option("Only check the syntax and the names; open no data or model.")] = False,
) -> None:
    """Check the statements of SCRIPT, of standard input (-) or of -c, and then run them.

    An ARGUMENT such as size=medium overrides the script's first `let size`, which must give a number or a
    text. The first error stops the run.
    """
    files, arguments = request.words[: not texts], dict[str, str]()
    for word in request.words[len(files) :]:
        name, equals, value = word.partition("=")
        if name in arguments:
            raise InputError(f"`{name}` is given twice", "Keep one.")
        arguments[name] = value
        files += [] if equals else [word]
    if len(files) + bool(texts) != 1:
        hint = "Write: run FILE, run -c TEXT, or run - for standard input. Arguments follow as NAME=VALUE."
        raise InputError("`run` takes one script", hint)
    name = files[0] if files else "-c"
    lines = [*Source(name).lines()] if files else "\n".join(texts).split("\n")
    check_script(work, lines, name, arguments)
    if check:
        notice("the script's syntax and names are right")
    else:
        Interpreter(work, arguments).run_script(lines, name)


@operation("repl")
def repl(work: Workspace, request: Request, options: RunOptions) -> None:
    """Try plans at a prompt; type `help` there. Piped input is run as a script."""
    if sys.stdin.isatty():
        from biasengine.script.prompt import run_prompt

        run_prompt(Interpreter(work))
    else:
        Interpreter(work).run_file(STANDARD_STREAM)
