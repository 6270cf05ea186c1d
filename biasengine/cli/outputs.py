"""The options that `eval` and `search` share: where the work is done, and what is written of it."""

import click

SCORES = "accuracy, balanced-accuracy, macro-f1, auc, log-loss, brier; with --regress, rmse or r2"

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers."
)
significance = click.option(
    "--significance",
    type=click.Choice(["paired", "chi-square"]),
    default="paired",
    help="The test behind the accuracy's p: by default paired, by group or document; or the paper's.",
)
stratify = click.option(
    "--stratify", "--stratified", "stratify", is_flag=True, help="Give each fold its share of each class."
)
split_repeats = click.option(
    "--split-repeats", is_flag=True, help="Let folds part rows that repeat far beyond chance."
)
report = click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    help="Write a page (.html), a table (.csv, .tsv, .md, .tex) or a plot (.png, .svg, .pdf); repeatable.",
)
