"""Statements about the interpreter itself: settings, plugins, scripts."""

from biasengine.core import messages
from biasengine.core.errors import InputError, notice
from biasengine.core.files import write_whole
from biasengine.data.declared import RUN_OPTIONS
from biasengine.operations.declaring import Output
from biasengine.plugin.hooks import HOOK_OF
from biasengine.plugin.offers import Plugin
from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import Table, counted
from biasengine.report.files.export import check_outputs
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement


@register(
    "set [option=value]…",
    *RUN_OPTIONS.values(),
    Parameter("json", False, [bool], help="Give each result as a line of JSON."),
    Parameter("debug", False, [bool], help="Show tracebacks."),
    reads_files=True,
)
def set_(state: ScriptState, statement: Statement) -> Output | None:
    """Change settings, or list them. Options for reading files hold for later statements."""
    own = options_of(statement, state)
    if not statement.options:
        settings = {**state.run, "jobs": state.jobs, **state.defaults, **state.options}
        return Output([Table(("", ""), [(name, str(value)) for name, value in settings.items()])], settings)
    state.as_json = own.pop("json", state.as_json)
    if "debug" in own:
        messages.current().debug = own.pop("debug")
    state.run |= own
    state.options |= state.reading
    if state.reading and state.loaded:
        notice("the loaded cases stay as they were read; this holds from the next `load`, `predict` or `ask`")
    if own and state.loaded:
        state.loaded.clear_results()
    return None


@register('plugin "FILE"')
def plugin(state: ScriptState, statement: Statement) -> None:
    """Load a plugin from a Python file or a .bias file. After an edit, `reload` reads it again."""
    registry = state.registry
    before = list(registry.plugins)
    loaded = registry.load(statement.words[0].path)
    _report_plugin(state, registry.reload(loaded) if loaded in before else loaded)


@register("reload")
def reload(state: ScriptState, _: Statement) -> None:
    """Read the plugin files again, keeping the loaded cases. If a file fails, its old code stays."""
    registry = state.registry
    from_files = [each for each in registry.plugins if each.file]
    if not from_files:
        raise InputError("no plugin file is loaded", 'Load one first: plugin "my_bias.py"')
    for each in from_files:
        _report_plugin(state, registry.reload(each))


def _report_plugin(state: ScriptState, loaded: Plugin) -> None:
    if state.loaded:
        state.loaded.clear_results()
        state.loaded.fitted = None
    names = [offer.name for offer in state.registry.offers(*HOOK_OF) if offer.plugin is loaded]
    notice(f"{loaded.package} offers {', '.join(names) or 'nothing'}")


@register('include "FILE"')
def include(state: ScriptState, statement: Statement) -> None:
    """Run the statements of another script."""
    state.run_file(statement.words[0].path)


@register('history ["FILE"]')
def history(state: ScriptState, statement: Statement) -> Output | None:
    """List the statements that succeeded, or write them as a script that replays."""
    done = state.history
    if not statement.words:
        return Output([line for text in done for line in text.split("\n")], {"history": done})
    path = statement.words[0].path
    check_outputs((), [path], state.inputs())
    with write_whole(path) as file:
        file.write("".join(f"{text}\n" for text in [*state.preamble, *done]).encode())
    notice(f"wrote {counted(len(done), 'statement')} to {path}")
    return None


@register("quit")
def quit_(state: ScriptState, _: Statement) -> None:
    """Stop. At the prompt, Ctrl-D does too."""
    state.finished = True
