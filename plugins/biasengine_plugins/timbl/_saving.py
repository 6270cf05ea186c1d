"""The files that TiMBL writes of what it has learned."""

from collections.abc import Iterable, Iterator

import numpy as np

from biasengine.plugin import Floats, InputError, Ints, Metric, write_whole
from biasengine.store import pair_costs
from biasengine_plugins.maths.association import Counts, first_seen
from biasengine_plugins.metrics.letters import Dice, Levenshtein
from biasengine_plugins.metrics.mvdm import Jeffrey, JensenShannon, Mvdm
from biasengine_plugins.timbl._expression import BY_CLASS, TABULATED
from biasengine_plugins.timbl._instances import in_first_seen_order
from biasengine_plugins.timbl._options import Options
from biasengine_plugins.timbl._trained import StoredTree, Trained
from biasengine_plugins.timbl._weights import NUMERIC
from biasengine_plugins.timbl.bases.writer import base_lines, xml_lines
from biasengine_plugins.timbl.metrics.from_files import least_frequency


def saved_files(options: Options) -> list[str]:
    """The files that `save` will write."""
    names = [options.base_to, options.xml_to, options.weights_to, options.names_to, options.matrices_to]
    names += options.probabilities_to, f"{options.base_to}.wgt" if options.base_to and options.igtree else ""
    return [options.output_path(name) for name in names if name]


def save(trained: Trained | StoredTree, options: Options) -> None:
    """Write the files of -I, -X, -W, -n, -U and --matrixout."""

    def write(name: str, pieces: Iterable[bytes]) -> None:
        if name:
            with write_whole(options.output_path(name)) as file:
                file.writelines(pieces)

    if isinstance(trained, Trained):
        write(options.names_to, _names(trained))
        write(options.probabilities_to, _probabilities(trained))
        write(options.matrices_to, _matrices(trained))
    elif options.names_to or options.probabilities_to or options.matrices_to:
        hint = "Leave out -n, -U and --matrixout, or use the training file."
        raise InputError("an IGTree no longer holds the cases to count", hint, file=options.base_from)
    write(options.weights_to, trained.weights_file(in_use=False))
    if options.base_to:
        write(options.base_to, base_lines(trained.base, options.hashed, options.distributions))
    if options.base_to and options.igtree:
        write(f"{options.base_to}.wgt", trained.weights_file(in_use=True))
    if options.xml_to:
        # TiMBL gives its nodes their classes only for an IGTree, or for the file of an instance base.
        all_classes = bool(options.igtree or options.base_to or options.base_from)
        write(options.xml_to, xml_lines(trained.base, options.distributions, all_classes))


def _values(trained: Trained, column: int) -> Ints:
    return in_first_seen_order(trained.counted.codes[:, column])


def _names(trained: Trained) -> Iterator[bytes]:
    """C4.5's file of names."""
    spell = trained.reader.spell
    yield b",".join(spell(trained.classes)) + b".\n\n"
    for column, letter in enumerate(trained.letters):
        kind = b"Ignore" if letter == "I" else b"Numeric" if letter in NUMERIC else b""
        yield b"a%d: %s\n" % (column + 1, kind or b",".join(spell(_values(trained, column))) + b".")


def _probabilities(trained: Trained) -> Iterator[bytes]:
    """P(class | value). As in TiMBL, it is 0 for a feature whose metric does not use it."""
    cases, spell = trained.counted, trained.reader.spell
    yield b"Targets : %s.\n\n" % b",".join(spell(trained.classes))
    for column, letter in enumerate(trained.letters):
        if letter in ("I", *NUMERIC):
            kind = b"Ignored, (-s option)" if letter == "I" else b"Numeric, (-N option)"
            yield b"feature # %d %s\n" % (column + 1, kind)
            continue
        yield b"feature # %d Matrix: \n" % (column + 1)
        codes = cases.codes[:, column]
        table = Counts.of(first_seen(codes)[codes], first_seen(cases.labels)[cases.labels], cases.counts)
        for place, value in enumerate(spell(_values(trained, column))):
            shares = np.zeros(len(trained.classes))
            cells = slice(*table.value.searchsorted([place, place + 1]))
            if letter in TABULATED:
                shares[table.label[cells]] = table.count[cells] / max(1, table.count[cells].sum())
            yield value + b"".join(b"\t%.3f" % share for share in shares.tolist()) + b"\n"
        yield b"\n"


def matrix_of(trained: Trained, column: int) -> tuple[Ints, Floats] | None:
    """A feature's values that are frequent enough for `-c`, and their costs; None if it has no matrix."""
    options, letter, cases = trained.options, trained.letters[column], trained.counted.occurring()
    if letter not in TABULATED:
        return None
    values = _values(trained, column)
    frequency = np.bincount(cases.codes[:, column], cases.counts, len(trained.reader.codes))[values]
    values = values[frequency >= least_frequency(options.clip, len(values))]
    metric: Metric = Levenshtein(timbl=True) if letter == "L" else Dice(timbl=True)
    if letter in BY_CLASS:
        metric = {"M": Mvdm, "J": Jeffrey, "S": JensenShannon}[letter](options.least)
    vocabulary, feature = trained.reader.codes.vocabulary, f"f{column + 1}"
    training, texts = cases.cases(vocabulary), [vocabulary.texts[code] for code in values.tolist()]
    state = metric.fit(training.batch, training.classes, [feature])
    return values, pair_costs(metric, state, feature, texts, texts)


def _matrices(trained: Trained) -> Iterator[bytes]:
    for column in range(len(trained.letters)):
        if (matrix := matrix_of(trained, column)) is None:
            yield b"Feature %d not available.\n\n" % (column + 1)
            continue
        yield b"Feature %d\n" % (column + 1)
        values = trained.reader.spell(matrix[0])
        for later, (value, costs) in enumerate(zip(values, matrix[1], strict=True)):
            pairs = zip(values, costs[:later].tolist(), strict=False)
            yield b"".join(b"[%s,\t%s] %g\n" % (value, other, cost) for other, cost in pairs)
        yield b"\n"
