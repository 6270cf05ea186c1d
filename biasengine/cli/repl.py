"""`biasengine repl`."""

import sys

from biasengine.cli import options
from biasengine.core.files import STANDARD_STREAM
from biasengine.model.session import Session
from biasengine.script.interpreter import Interpreter


@options.engine_command("repl")
@options.folds
def command(session: Session) -> None:
    """Try plans at a prompt; type `help` there. Piped input is run as a script."""
    interpreter = Interpreter(session)
    if sys.stdin.isatty():
        from biasengine.script.prompt import run_prompt

        run_prompt(interpreter)
    else:
        interpreter.run_file(STANDARD_STREAM)
