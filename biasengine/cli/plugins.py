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
from biasengine.plugin.registry import Registry
from biasengine.report.offers import offer_json, offer_view, plugins_json, plugins_view, reference_page
from biasengine.report.terminal import show, show_data, show_json
from biasengine.scaffold import write_package
from biasengine.testing.checks import check_bias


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
    phase: Annotated[
        Literal["relabel", "weight", "discard", "case"],
        Option("The kind of bias. `case` is one on the stored cases."),
    ] = "weight",
) -> Outputs:
    """Write a package with a working bias called NAME, its test and a README, into ./NAME."""
    (name,) = request.words
    files = [*map(str, write_package(name, phase, Path(name), work.registry))]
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
    """Hold a bias, or every bias of a package, to the rules of its phase. NAME may have arguments."""
    registry, cases = work.registry, work.reader_for(data).read(data) if data else None
    for name in request.words:
        of_package = [
            offer.qualified for offer in registry.offers(*BIAS_KINDS) if offer.plugin.is_called(name)
        ]
        for bias in [name] if registry.lookup(name, *BIAS_KINDS) or not of_package else of_package:
            rules = check_bias(bias, cases=cases, registry=registry, seed=work.seed)
            yield Output([f"{bias} passes: {'; '.join(rules)}"], {"bias": bias, "passed": rules})


for subcommand in (describe, new, check):
    plugins.add_command(OperationCommand(subcommand))
