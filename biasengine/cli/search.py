"""`biasengine search`."""

import click

from biasengine.cli import options, outputs, ratings
from biasengine.core.errors import notice
from biasengine.evaluation.ladder import Significance
from biasengine.language.nodes import Choice
from biasengine.language.parse import parse, substitute
from biasengine.model.session import Session
from biasengine.plan.compile import for_cases
from biasengine.report.files import export
from biasengine.report.files.summary import Summary
from biasengine.report.search import search_view
from biasengine.report.terminal import show, show_json
from biasengine.searching.search import search
from biasengine.searching.strategies import STRATEGIES, Budget


@options.engine_command("search")
@options.data
@click.option(
    "-e",
    "--expression",
    "spaces",
    metavar="SPACE",
    multiple=True,
    help="The plans to choose from; by default, all biases that suit. Several are searched as one.",
)
@click.option(
    "--strategy",
    type=click.Choice(list(STRATEGIES)),
    help="By default exhaustive; greedy with --start, with a continuous range, or without -e.",
)
@click.option("--start", metavar="EXPR", help="The plan to climb from, and to compare the others with.")
@click.option("--budget", metavar="LIMIT", help="At most so many plans (200), or so long (30s, 5m, 2h).")
@click.option("--journal", metavar="FILE", help="Keep the scores here, and resume from those that it holds.")
@click.option("--objective", metavar="SCORE", help=f"The score to choose by: {outputs.SCORES}.")
@options.folds
@outputs.stratify
@outputs.split_repeats
@click.option("--no-nested", is_flag=True, help="Skip the nested estimate, which is most of the work.")
@click.option("--top", metavar="N", type=click.IntRange(1), default=10, help="How many plans to list.")
@outputs.significance
@outputs.report
@ratings.ratings_option
@ratings.by_option
@outputs.cluster_option
def command(
    session: Session,
    data: tuple[str, ...],
    spaces: tuple[str, ...],
    strategy: str | None,
    start: str | None,
    budget: str | None,
    journal: str | None,
    objective: str | None,
    stratify: bool,
    split_repeats: bool,
    no_nested: bool,
    top: int,
    significance: Significance,
    reports: tuple[str, ...],
    items_file: str | None,
    by: str | None,
    cluster: str | None,
) -> None:
    """Choose the best plan of SPACE for DATA, and estimate by nested cross-validation what that is worth."""
    reader, trees = session.reader(data), tuple(map(parse, spaces))
    tree = Choice(trees) if len(trees) > 1 else next(iter(trees), None)
    if items_file or by:
        ratings.search(session, data, tree, items_file, by, reports, budget, not no_nested)
        return
    first = None if start is None else session.plan(start)
    Budget.of(budget)  # a mistake in it should not wait for the reading
    export.check_outputs(reports, [journal], [*reader.inputs(data), *session.registry.files])
    try:
        session.recommend(reader.task, cases := reader.read(data))
        result = search(
            cases,
            tree and substitute(tree, session.named),
            strategy=strategy,
            start=first and for_cases(first, reader.task, cases),
            budget=budget,
            folds=session.folds,
            nested=not no_nested,
            significance=significance,
            journal=journal,
            seed=session.seed,
            jobs=session.jobs,
            cluster=cluster,
            registry=session.registry,
            stratify=stratify,
            split_repeats=split_repeats,
            objective=objective,
        )
    except KeyboardInterrupt:
        notice(
            "run the same command to resume" if journal else "with --journal FILE, a search can be resumed"
        )
        raise
    if session.as_json:
        show_json(result.to_json(top))
    else:
        show(search_view(result, top))
    for path in reports:
        export.write_report(Summary.of_search(result, top), path)
