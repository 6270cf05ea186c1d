"""The command. `--help` imports this module, so it imports no more than click."""

import click

from biasengine import Registry
from biasengine.plugin import hookimpl


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
@click.pass_obj
def timbl(registry: Registry, flags: tuple[str, ...]) -> None:
    """Run with TiMBL's flags, and write its output file.

    \b
    -f FILE      the training cases; with -i, cases to add
    -i FILE      an instance base, in place of training
    -t FILE      the test cases; or leave_one_out (--sloppy keeps the weights);
                 or cross_validate, over the files that -f lists; or @FILE, with
                 the flags of one test on each line
    -o FILE      the output; by default named after the test file and the flags
    -P, -O DIR   the folders of the input and of the output
    -F FORMAT    C4.5, Columns, Tabbed, ARFF, Compact (with -l WIDTH),
                 Sparse or Binary (with -N FEATURES)
    -T N         the field that holds the class; by default the last
    -s, -s1, -s0 an exemplar weight follows each case; each training case; or
                 each case, and is ignored
    --occurrences=train|test|both   a count follows each case of these files

    \b
    -a N         0 IB1, 1 IGTree, 2 TRIBL (with -q DEPTH), 3 IB2 (with
                 -b LINES), 4 TRIBL2
    -k N         how many different distances vote
    -m METRICS   O overlap, M value difference, J Jeffrey, S Jensen-Shannon,
                 N numeric, E Euclidean, L Levenshtein, DC Dice, I ignore; for
                 some features as in -mO:N3:I2,5-7; or C cosine, D dot product
    -w WEIGHTS   0 none, 1 gain ratio, 2 information gain, 3 chi-square,
                 4 shared variance, 5 standard deviation; or FILE, or FILE:N
    -d VOTE      Z equal, ID inverse, IL inverse linear, ED:A[:B] exponential
    -L N         M, J and S use overlap for values seen fewer than N times
    -B N         bins for the weights of numeric features
    -u FILE      class probabilities for M, J and S
    --matrixin=FILE   costs for the values that are frequent enough for -c N
    --Treeorder=ORDER the order of the features: DO, GRO, IGO, G/V, …
    --limit=N    keep the first N features of that order
    --Diversify  subtract the least weight from all
    +x           identical cases vote alone
    -R SEED      break the remaining ties at random

    \b
    -I FILE      save the instance base; -H with names, +D with all votes
    -X FILE      save it as XML
    -W, -n, -U FILE, --matrixout=FILE   save the weights, C4.5's names, the
                 class probabilities, the costs
    +%           save the accuracy beside the output
    +v LEVELS    in the output: db votes, di distance, cf confidence, md depth,
                 n neighbours (at most -M N a distance), k their votes;
                 in the report: cm confusion matrix, cs scores by class,
                 as averages, f weights, o options, b branching, p matrices,
                 e exact matches, s silent; as in +v db+di
    -Z           write no answers, but each case's k nearest distances, with
                 what +v db and di add
    -G 0|1:F|2   normalise the votes; --Beam=N writes only the N largest
    --jobs N     threads (also --clones=N); by default one for each core
    --json       print the summary as JSON

    -e, -p, --Threshold and --silly are accepted, and change nothing. The report gives the equivalent bias
    expression, for use with the other commands.
    """
    from biasengine_plugins.timbl._flags import check, parse

    options = parse(flags)
    if options.help or options.version:
        about = "The command line of TiMBL 6.5, in biasengine"
        click.echo(click.get_current_context().get_help() if options.help else about)
        return
    check(options)
    from biasengine_plugins.timbl.commands._run import run

    run(options, registry)


@hookimpl
def biasengine_commands() -> list[object]:
    return [timbl]
