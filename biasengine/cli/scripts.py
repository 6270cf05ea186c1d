"""`biasengine run` and `biasengine repl`."""

import sys
from collections.abc import Sequence
from typing import Annotated

from biasengine.core.errors import InputError
from biasengine.core.files import STANDARD_STREAM
from biasengine.data.declared import Option, RunOptions
from biasengine.operations.declaring import operation
from biasengine.operations.workspace import Request, Workspace
from biasengine.script.interpreter import Interpreter


@operation("run [SCRIPT]")
def run(
    work: Workspace,
    request: Request,
    options: RunOptions,
    *,
    texts: Annotated[Sequence[str], Option("Statements to run; may be repeated.", "TEXT", word="c")] = (),
) -> None:
    """Run the statements of SCRIPT, of standard input (-) or of -c. The first error stops the run."""
    if bool(request.words) == bool(texts):
        raise InputError(
            "`run` takes one script", "Write: run FILE, run -c TEXT, or run - for standard input."
        )
    if texts:
        Interpreter(work).run_lines("\n".join(texts).split("\n"), "-c")
    else:
        Interpreter(work).run_file(request.words[0])


@operation("repl")
def repl(work: Workspace, request: Request, options: RunOptions) -> None:
    """Try plans at a prompt; type `help` there. Piped input is run as a script."""
    if sys.stdin.isatty():
        from biasengine.script.prompt import run_prompt

        run_prompt(Interpreter(work))
    else:
        Interpreter(work).run_file(STANDARD_STREAM)
