"""The command. `--help` imports this module, so it imports no more than click."""

import click

from biasengine import Registry
from biasengine.plugin import hookimpl


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
@click.pass_obj
def timbl(registry: Registry, flags: tuple[str, ...]) -> None:
    """Run with TiMBL's flags, and write its output file.

    \b
    -f FILE      the training cases
    -t FILE      the test cases, or leave_one_out (--sloppy keeps the weights)
    -o FILE      the output; by default named after the test file and the flags
    -F FORMAT    C4.5, Columns, Tabbed, ARFF, Compact (with -l WIDTH),
                 Sparse or Binary (with -N FEATURES)
    -a 0|1       IB1, exact nearest neighbours; or IGTree
    -k N         how many different distances vote
    -m METRICS   O overlap, M value difference, J Jeffrey, N numeric,
                 L Levenshtein, I ignore; for some features as in -mO:N3:I2,5-7
    -w WEIGHTS   0 none, 1 gain ratio, 2 information gain, 3 chi-square,
                 4 shared variance; or FILE, or FILE:N
    -W FILE      save all the weights
    -d VOTE      Z equal, ID inverse, IL inverse linear, ED:A[:B] exponential
    -L N         M and J use overlap for values seen fewer than N times
    -B N         bins for the weights of numeric features
    -G 0|1:F|2   normalise the votes that +v db writes
    +x           identical cases vote alone
    +v LEVELS    db votes, di distance, n neighbours, cm confusion matrix,
                 cs scores by class, as averages, s silent; as in +v db+di
    --jobs N     threads (also --clones=N); by default one for each core
    --json       print the summary as JSON

    Any other flag is refused. It prints the equivalent bias expression, for use with the other commands.
    """
    from biasengine_plugins.timbl._flags import parse

    options = parse(flags)
    from biasengine_plugins.timbl._run import run

    run(options, registry)


@hookimpl
def biasengine_commands() -> list[object]:
    return [timbl]
