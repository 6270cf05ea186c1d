"""`biasengine run` and `biasengine repl`."""

import sys

import click

from biasengine.cli import options
from biasengine.core.errors import InputError
from biasengine.core.files import STANDARD_STREAM
from biasengine.operations.session import Session
from biasengine.script.interpreter import Interpreter


@options.folds
@options.engine_command("run")
@click.argument("script", required=False)
@click.option("-c", "texts", metavar="TEXT", multiple=True, help="Statements to run; may be repeated.")
def run(session: Session, script: str | None, texts: tuple[str, ...]) -> None:
    """Run the statements of SCRIPT, of standard input (-) or of -c. The first error stops the run."""
    if (script is None) == (not texts):
        raise InputError(
            "`run` takes one script", "Write: run FILE, run -c TEXT, or run - for standard input."
        )
    if script is None:
        Interpreter(session).run_lines("\n".join(texts).split("\n"), "-c")
    else:
        Interpreter(session).run_file(script)


@options.folds
@options.engine_command("repl")
def repl(session: Session) -> None:
    """Try plans at a prompt; type `help` there. Piped input is run as a script."""
    if sys.stdin.isatty():
        from biasengine.script.prompt import run_prompt

        run_prompt(Interpreter(session))
    else:
        Interpreter(session).run_file(STANDARD_STREAM)
