"""`biasengine plugins`."""

from pathlib import Path

import click

from biasengine.cli import options
from biasengine.core.errors import notice
from biasengine.operations.session import Session
from biasengine.plugin.hooks import BIAS_KINDS, HOOK_OF, HOOK_VERSION
from biasengine.plugin.registry import Registry
from biasengine.report.offers import offer_view, plugins_json, plugins_view, reference_page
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


@options.engine_command("show", reads_files=False)
@click.argument("name")
def describe(session: Session, name: str) -> None:
    """Describe a bias, named plan, metric, vote rule, learner, task or format."""
    for offer in session.registry.lookup(name, *HOOK_OF) or [session.registry.find(name, *BIAS_KINDS)]:
        show(offer_view(offer))


@options.engine_command("new", reads_files=False)
@click.argument("name")
@click.option(
    "--phase",
    type=click.Choice(BIAS_KINDS),
    default="weight",
    help="The kind of bias; by default, weight. `case` is one on the stored cases.",
)
def new(session: Session, name: str, phase: str) -> None:
    """Write a package with a working bias called NAME, its test and a README, into ./NAME."""
    files = write_package(name, phase, Path(name), session.registry)
    if session.as_json:
        show_json({"files": [str(file) for file in files]})
    else:
        show(map(str, files))
        notice(f"install it with: pip install -e ./{name}")


@options.engine_command("check")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--data", metavar="FILE", multiple=True, help="Try it on these cases, not on generated ones.")
def check(session: Session, names: tuple[str, ...], data: tuple[str, ...]) -> None:
    """Hold a bias, or every bias of a package, to the rules of its phase. NAME may have arguments."""
    registry, cases = session.registry, session.reader(data).read(data) if data else None
    for name in names:
        of_package = [
            offer.qualified for offer in registry.offers(*BIAS_KINDS) if offer.plugin.is_called(name)
        ]
        for bias in [name] if registry.lookup(name, *BIAS_KINDS) or not of_package else of_package:
            rules = check_bias(bias, cases=cases, registry=registry, seed=session.seed)
            if session.as_json:
                show_json({"bias": bias, "passed": rules})
            else:
                show([f"{bias} passes: {'; '.join(rules)}"])


for subcommand in (describe, new, check):
    plugins.add_command(subcommand)
