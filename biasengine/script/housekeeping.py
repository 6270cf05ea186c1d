"""Statements about the interpreter itself: names, settings, plugins, scripts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from biasengine.core import messages
from biasengine.core.errors import ExpressionError, InputError, notice
from biasengine.core.files import write_whole
from biasengine.data.settings import RUN_OPTIONS, objection_to_plan_name
from biasengine.language import spaces
from biasengine.plugin.hooks import HOOK_OF
from biasengine.plugin.offers import Plugin
from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import Table, counted
from biasengine.script.catalogue import STATEMENTS, Output, statement
from biasengine.script.syntax import Statement, Written

if TYPE_CHECKING:
    from biasengine.script.interpreter import Interpreter


@statement("let NAME = PLAN")
def let(interpreter: "Interpreter", said: Statement) -> None:
    """Name a plan, or a search space. The name then acts as the plan in brackets."""
    session, name, tree = interpreter.session, said.words[0], said.plans[0].tree
    objection = objection_to_plan_name(name.text, session.registry)
    if name.text in STATEMENTS or objection:
        message = f"`{name.text}` is a statement" if name.text in STATEMENTS else objection
        raise ExpressionError(str(message), "Give the plan another name.", span=name.span)
    if not spaces.first_choice(tree):
        session.plan(tree)
        interpreter.last = Written(name.text, tree)
    session.named[name.text] = tree


@statement(
    "set [option=value]…",
    *RUN_OPTIONS.values(),
    Parameter("json", False, [bool], help="Give each result as a line of JSON."),
    Parameter("debug", False, [bool], help="Show tracebacks."),
    reads_files=True,
)
def set_(interpreter: "Interpreter", said: Statement) -> Output | None:
    """Change settings, or list them. Options for reading files hold for later statements."""
    session = interpreter.session
    if said.words:
        name, value = said.words
        said = replace(said, options={name.text: value.text}, option_spans={name.text: said.span})
    own, reading = interpreter.options(said)
    if not said.options:
        settings = {**session.run, "jobs": session.jobs, **session.defaults, **session.options}
        return Output([Table(("", ""), [(name, str(value)) for name, value in settings.items()])], settings)
    session.as_json = own.pop("json", session.as_json)
    if "debug" in own:
        messages.current().debug = own.pop("debug")
    session.run |= own
    session.options |= reading
    if reading and interpreter.loaded:
        notice("the loaded cases stay as they were read; this holds from the next `load`, `predict` or `ask`")
    if own and interpreter.loaded:
        interpreter.loaded.forget()
    return None


@statement('plugin "FILE"')
def plugin(interpreter: "Interpreter", said: Statement) -> None:
    """Load a plugin from a Python file. After an edit, `reload` reads it again."""
    registry = interpreter.session.registry
    before = list(registry.plugins)
    loaded = registry.load(said.words[0].path)
    _announce(interpreter, registry.reload(loaded) if loaded in before else loaded)


@statement("reload")
def reload(interpreter: "Interpreter", _: Statement) -> None:
    """Read the plugin files again, keeping the loaded cases. If a file fails, its old code stays."""
    registry = interpreter.session.registry
    from_files = [each for each in registry.plugins if each.file]
    if not from_files:
        raise InputError("no plugin file is loaded", 'Load one first: plugin "my_bias.py"')
    for each in from_files:
        _announce(interpreter, registry.reload(each))


def _announce(interpreter: "Interpreter", loaded: Plugin) -> None:
    if interpreter.loaded:
        interpreter.loaded.forget()
    names = [offer.name for offer in interpreter.session.registry.offers(*HOOK_OF) if offer.plugin is loaded]
    notice(f"{loaded.package} offers {', '.join(names) or 'nothing'}")


@statement('include "FILE"')
def include(interpreter: "Interpreter", said: Statement) -> None:
    """Run the statements of another script."""
    interpreter.run_file(said.words[0].path)


@statement('history ["FILE"]')
def history(interpreter: "Interpreter", said: Statement) -> Output | None:
    """List the statements that succeeded, or write them as a script that replays."""
    done = interpreter.history
    if not said.words:
        return Output([line for text in done for line in text.split("\n")], {"history": done})
    path = said.words[0].path
    interpreter.refuse_overwrite(path)
    with write_whole(path) as file:
        file.write("".join(f"{text}\n" for text in [*interpreter.preamble, *done]).encode())
    notice(f"wrote {counted(len(done), 'statement')} to {path}")
    return None


@statement("quit")
def quit_(interpreter: "Interpreter", _: Statement) -> None:
    """Stop. At the prompt, Ctrl-D does too."""
    interpreter.finished = True
