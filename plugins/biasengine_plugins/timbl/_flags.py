"""TiMBL's command line, which no option parser can read: `+v db`, `-k3`, `+x` beside `-x`, `-G` alone.

A flag is known here by its name without the sign: `k`, `Beam`. As in TiMBL, `+k3` is `-k3`.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from biasengine import InputError
from biasengine.plugin import notice
from biasengine_plugins.timbl._formats import FORMATS
from biasengine_plugins.timbl._options import ALGORITHMS, CROSS_VALIDATE, WEIGHTINGS, Options

METRICS = ("O", "M", "J", "S", "N", "E", "L", "DC", "I", "C", "D")
LEVELS = ("s", "o", "b", "f", "p", "e", "as", "cm", "cs", "cf", "di", "db", "md", "k", "n")
_MORE_LEVELS = re.compile(rf"(\+({'|'.join(LEVELS)}))+", re.IGNORECASE)
TREE_ORDERS = "UDO DO GRO IGO 1/V G/V I/V X2O X/V SVO S/V SDO SD/V GxE IxE 1/S".split()  # noqa: SIM905
_NORMALISATIONS = ("probability", "addFactor", "logProbability")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_TEXTS = {
    **{"f": "train", "t": "test", "i": "base_from", "u": "probabilities_from", "matrixin": "matrices_from"},
    **{"o": "output", "I": "base_to", "X": "xml_to", "W": "weights_to", "n": "names_to"},
    **{"U": "probabilities_to", "matrixout": "matrices_to", "P": "input_folder", "O": "output_folder"},
    "encoding": "encoding",
}
_COUNTS = {  # each with its field and its least value; those without a field change nothing here
    **{"l": ("width", 1), "N": ("features", 1), "T": ("class_field", 1), "k": ("k", 1), "L": ("least", 1)},
    **{"q": ("tribl_depth", 1), "b": ("bootstrap", 1), "B": ("bins", 2), "c": ("clip", 0)},
    **{"M": ("most_neighbours", 1), "Beam": ("beam", 1), "limit": ("limit", 1)},
    **{"R": ("seed", 0), "seed": ("seed", 0), "jobs": ("jobs", 1), "clones": ("jobs", 1)},
    **{"e": ("", 0), "p": ("", 0), "Threshold": ("", 0)},
}
_SIGNED = {"x": "exact", "%": "percentage", "H": "hashed", "D": "distributions"}
_SWITCHES = {"Diversify": "diversify", "json": "json", "V": "version", "version": "version", "h": "help"}
_SWITCHES["Z"] = "neighbours_only"
_SPECIAL = ("a", "F", "format", "m", "w", "d", "G", "v", "s", "occurrences", "Treeorder", "sloppy", "silly")
_KNOWN = {*_TEXTS, *_COUNTS, *_SIGNED, *_SWITCHES, *_SPECIAL}
_OPTIONAL_VALUE = ("G", "s", "sloppy", "silly")
_FIRST_COUNTS = (*_TEXTS, "a", "w")
"""Of these, if given twice, TiMBL takes the first value; of the others, the last."""


def parse(flags: Sequence[str], options: Options | None = None) -> Options:
    """The options that `flags` set, on top of `options`. One error names every flag that is unknown."""
    options, unknown = replace(options or Options(), written={}), []
    for flag, value in _pairs(flags):
        name = flag.lstrip("+-")
        if name not in _KNOWN or (value and (name in _SIGNED or name in _SWITCHES)):
            unknown.append(f"`{flag}{value}`" if name in _SIGNED else f"`{flag}`")
            continue
        if options.written.get(name, value) != value and name != "v":
            notice(f"`{flag}` is given twice; the {'first' if name in _FIRST_COUNTS else 'last'} counts")
        if name not in options.written or name not in _FIRST_COUNTS:
            _set(options, flag, value)
        options.written.setdefault(name, value)
    if unknown:
        hint = "`biasengine timbl --help` lists the flags."
        raise InputError(f"TiMBL has no flag {', '.join(unknown)}", hint)
    options.random_ties |= "R" in options.written
    return options


def _pairs(flags: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, whether that is joined to it or follows."""
    waiting = ["--sloppy" if word == "-sloppy" else word for word in reversed(flags)]
    while waiting:
        word = waiting.pop()
        if not _is_flag(word):
            raise InputError(f"`{word}` belongs to no flag", "Write it as: biasengine timbl -f TRAIN -t TEST")
        flag, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:])
        name = flag.lstrip("+-")
        if not value and name not in _SIGNED and name not in _SWITCHES:
            if waiting and (
                not _is_flag(waiting[-1]) or (name == "v" and _MORE_LEVELS.fullmatch(waiting[-1]))
            ):
                value = waiting.pop()
            if not value and name in _KNOWN and name not in _OPTIONAL_VALUE:
                raise InputError(f"`{flag}` needs a value", "See `biasengine timbl --help`.")
        yield flag, value


def _is_flag(word: str) -> bool:
    return len(word) > 1 and word[0] in "-+"


def _number(flag: str, value: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", value) or math.isinf(float(value)):
        raise InputError(f"`{flag}` cannot take `{value}`", "It must be a number that is not negative.")
    return float(value)


def _one_of(flag: str, value: str, valid: Iterable[str]) -> str:
    names = list(valid)
    for name in names:
        if name.lower() == value.lower():
            return name
    raise InputError(f"`{flag}` cannot be `{value}`", f"The choices are: {', '.join(names)}.")


def _set(options: Options, flag: str, value: str) -> None:
    name = flag.lstrip("+-")
    if name in _TEXTS:
        setattr(options, _TEXTS[name], value)
    elif name in _COUNTS:
        field, least = _COUNTS[name]
        if not re.fullmatch(r"[0-9]{1,10}", value) or int(value) < least:
            raise InputError(f"`{flag}` cannot be `{value}`", f"It must be a whole number from {least} up.")
        if field:
            setattr(options, field, int(value))
    elif name in _SIGNED:
        setattr(options, _SIGNED[name], flag[0] == "+" or name == "%")  # TiMBL takes -% for +%
    elif name in _SWITCHES:
        setattr(options, _SWITCHES[name], True)
    else:
        _set_special(options, flag, value)


def _numbered(flag: str, value: str, names: Sequence[str], **others: str) -> str:
    """The one of `names` that `value` gives: by its number, as it is, or by one of the `others`."""
    known = {str(number): name for number, name in enumerate(names)} | {name: name for name in names} | others
    return known[_one_of(flag, value, known)]


def _set_metrics(options: Options, flag: str, value: str) -> None:
    first, *parts = value.upper().removesuffix(":").split(":")
    options.metric, options.metrics = _one_of(flag, first, METRICS), ()
    for part in parts:
        letters = part.rstrip("0123456789,-")
        _one_of(flag, letters, ("I",) if options.metric in ("C", "D") else METRICS[:-2])
        for stretch in part[len(letters) :].split(","):
            ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", stretch)
            low, high = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
            if not 1 <= low <= high:
                raise InputError(f"`{part}` in `-m` names no features", "Write it as: -mO:N3:I2,5-7")
            options.metrics += ((letters, low, high),)


def _set_special(options: Options, flag: str, value: str) -> None:
    """Set one of the flags whose values have a form of their own."""
    match flag.lstrip("+-"):
        case "a":
            options.algorithm = _numbered(flag, value, ALGORITHMS, IB="IB1", IG="IGTree")
        case "F" | "format":
            options.format = _one_of(flag, "C4.5" if value.upper() == "C45" else value, FORMATS)
        case "m":
            _set_metrics(options, flag, value)
        case "w":
            file, _, kind = value.rpartition(":")
            if not re.fullmatch(r"[0-9]|nw|gr|ig|x2|sv|sd", kind, re.IGNORECASE):
                file, kind = value, "gr"
            options.weights_from, options.weighting = file, _numbered(flag, kind, WEIGHTINGS)
        case "d":
            exponential = value[:2].upper() == "ED"
            options.vote = "ED" if exponential else _one_of(flag, value, ("Z", "ID", "IL", "ED:A[:B]"))
            options.decay = options.power = 1.0
            if exponential and value[2:]:
                decay, colon, power = value[2:].removeprefix(":").partition(":")
                options.decay, options.power = _number(flag, decay), _number(flag, power) if colon else 1.0
        case "G":
            kind, colon, addend = (value or "0").partition(":")
            options.normalisation = _numbered(flag, kind, _NORMALISATIONS, none="none")
            options.addend = _number(flag, addend) if colon else 1.0
        case "v":
            levels = {_one_of(flag, level, LEVELS) for level in value.strip("+").split("+")}
            options.levels = options.levels | levels if flag[0] == "+" else options.levels - levels
        case "s":
            kind = value and _one_of(flag, value, "01")
            options.numbered = ("train",) if kind == "1" else ("train", "test")
            options.number_is = "" if kind == "0" else "exemplar"
        case "occurrences":
            which = _one_of(flag, value, ("train", "test", "both"))
            options.numbered = ("train", "test") if which == "both" else (which,)
            options.number_is = "occurrences"
        case "Treeorder":
            options.tree_order = _one_of(flag, value, TREE_ORDERS)
        case "sloppy" | "silly":
            truth = _TRUTHS[_one_of(flag, value or "true", _TRUTHS)]
            if flag == "--sloppy":  # --silly only slows TiMBL's search down
                options.sloppy = truth


def check(options: Options) -> None:
    """Refuse flags that do not go together, all in one message."""
    if faults := dict(_faults(options)):
        raise InputError("; ".join(faults), "\n".join(dict.fromkeys(faults.values())))


def _faults(options: Options) -> Iterator[tuple[str, str]]:
    """Each fault, and what to do about it."""
    algorithm, folded = options.algorithm, options.leave_one_out or options.test == CROSS_VALIDATE
    if not options.train and not options.base_from:
        yield "there is no training file", "Write it as: biasengine timbl -f TRAIN -t TEST"
    if options.sloppy and not options.leave_one_out:
        yield "`--sloppy` belongs to leave-one-out", "Add `-t leave_one_out`."
    if folded and (algorithm != "IB1" or options.base_from):
        yield f"`-t {options.test}` needs IB1 and a training file", "Leave out `-a` and `-i`."
    if options.leave_one_out and options.number_is == "exemplar":
        yield "exemplar weights do not go with leave-one-out", "Use `-s0`, which ignores them."
    if options.output and not options.test:
        yield "there is no test file, so `-o` would have nothing to write", "Add `-t FILE`."
    if options.output and options.test == CROSS_VALIDATE:
        yield "`-o` does not go with cross-validation", "Leave it out: each FILE gets a FILE.cv."
    if options.width and options.format not in ("", "Compact"):
        yield "`-l` belongs to the format Compact", "Leave out `-l` or `-F`."
    if options.format in ("Sparse", "Binary") and not (options.features or options.base_from):
        yield f"`-F {options.format}` needs the number of features", "Add `-N`, as in -N 1000."
    if {"s", "occurrences"} <= options.written.keys():
        yield "`-s` and `--occurrences` both read the number after a case", "Keep one."
    if (algorithm == "TRIBL") != bool(options.tribl_depth):
        yield "`-a2` and `-q` need each other", "Write it as: -a2 -q2"
    if algorithm == "IB2" and not (options.bootstrap or options.base_from):
        yield "`-a3` needs the number of lines to start from", "Add `-b`, as in -b 100."
    if options.neighbours_only and algorithm not in ("IB1", "IB2"):
        yield f"`-Z` does not go with {algorithm}", "Leave out `-a`."
    if "cf" in options.levels and options.normalisation == "none":
        yield "`+v cf` needs normalised votes", "Add `-G`."
    if options.igtree:
        clashes = {
            f"-k {options.k}": options.k > 1 and options.test,
            f"-m {options.metric}": options.metric not in ("O", "I") and options.test,
            f"-d {options.vote}": options.vote != "Z" and options.test,
            **{f"+v {level}": level in options.levels for level in "nk"},
            "-i with -f": options.base_from and options.train,
        }
        for flag in (flag for flag, clash in clashes.items() if clash):
            yield f"`{flag}` does not go with IGTree", "Leave out `-a1`: exact search is as fast."
