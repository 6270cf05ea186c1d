"""`biasengine plugins`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import click

from biasengine.cli.options import OperationCommand
from biasengine.core.errors import notice
from biasengine.data.declared import Option
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.hooks import BIAS_KINDS, HOOK_OF, HOOK_VERSION
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry
from biasengine.report.offers import offer_json, offer_view, plugins_json, plugins_view, reference_page
from biasengine.report.terminal import show, show_data, show_json
from biasengine.scaffold import write_package
from biasengine.testing.offers import check_offer


@click.group("plugins", invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@click.option("--markdown", is_flag=True, help="Write the reference page of biases, metrics and learners.")
@click.pass_context
def plugins(context: click.Context, as_json: bool, markdown: bool) -> None:
    """List the plugins, each with its package, its version and what it offers."""
    registry: Registry = context.obj
    if context.invoked_subcommand:
        return
    if markdown:
        show_data(reference_page(registry))
    elif as_json:
        show_json(
            {"hook_version": HOOK_VERSION, "plugins": plugins_json(registry), "failures": registry.failures}
        )
    else:
        show(plugins_view(registry))


@operation("show NAME", reads_files=False)
def describe(work: Workspace, request: Request) -> Outputs:
    """Describe a bias, named plan, metric, vote rule, learner, task or format."""
    registry, (name,) = work.registry, request.words
    for offer in registry.lookup(name, *HOOK_OF) or [registry.find(name, *BIAS_KINDS)]:
        yield Output(offer_view(offer), offer_json(offer))


@operation("new NAME", reads_files=False)
def new(
    work: Workspace,
    request: Request,
    *,
    kind: Annotated[
        Literal["bias", "definitions", "metric", "vote", "score", "task"],
        Option("What it offers. `definitions` is a .bias file, which needs no Python."),
    ] = "bias",
    phase: Annotated[
        Literal["relabel", "weight", "discard", "case"],
        Option("The kind of bias. `case` is one on the stored cases."),
    ] = "weight",
) -> Outputs:
    """Write a package with a working offer called NAME, its test and a README, into ./NAME."""
    (name,) = request.words
    files = [*map(str, write_package(name, phase if kind == "bias" else kind, Path(name), work.registry))]
    yield Output(files, {"files": files})
    if not work.as_json:
        notice(f"install it with: pip install -e ./{name}")


@operation("check NAME...")
def check(
    work: Workspace,
    request: Request,
    *,
    data: Annotated[Sequence[str], Option("Try it on these cases, not on generated ones.", "FILE")] = (),
) -> Outputs:
    """Hold an offer to the rules of its kind, and say what was not checked. NAME may have arguments.

    NAME may also be a package, or a plugin's file; then all its offers are checked.
    """
    for name in request.words:
        for offer, call in _offers_meant(name, work.registry):
            work.reading = work.options | ({"task": offer.qualified} if offer.kind == "task" else {})
            cases = work.reader_for(data).read(data, learn=True) if data else None
            checked = check_offer(offer, call, cases, work.registry, work.seed)
            lines = [f"{call} passes: {'; '.join(checked.passed)}"] * bool(checked.passed)
            lines += [f"{call} was not checked for {checked.not_checked}"] * bool(checked.not_checked)
            record = {"bias": call, "kind": offer.kind, "passed": checked.passed}
            yield Output(lines, record | {"not_checked": checked.not_checked or None})


def _offers_meant(name: str, registry: Registry) -> list[tuple[Offer, str]]:
    """The offers that a NAME of `check` stands for, each with how to call it."""
    if name.lower().endswith((".py", ".bias")):
        plugins = [registry.load(name)]
    else:
        found = registry.lookup(own := name.partition("(")[0].strip(), *HOOK_OF)
        plugins = [] if found else [plugin for plugin in registry.plugins if plugin.is_called(name)]
        if not plugins:
            return [(offer, name) for offer in found or [registry.find(own, *HOOK_OF)]]
    return [(offer, offer.qualified) for offer in registry.offers(*HOOK_OF) if offer.plugin in plugins]


for subcommand in (describe, new, check):
    plugins.add_command(OperationCommand(subcommand))
