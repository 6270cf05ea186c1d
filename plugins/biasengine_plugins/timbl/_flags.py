"""TiMBL's command line, which no option parser can read: `+v db`, `-k3`, `+x` beside `-x`, `-G` alone."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from biasengine import InputError

WEIGHTINGS = ("nw", "gr", "ig", "x2", "sv")
FORMATS = ("C4.5", "Columns", "Tabbed", "ARFF", "Compact", "Sparse", "Binary")
METRICS = "OMJNLI"
LEAVE_ONE_OUT = "leave_one_out"
_LEVELS = ("db", "di", "n", "cm", "cs", "as", "f", "s")
_VALUED = ("-f", "-t", "-o", "-F", "-l", "-N", "-a", "-k", "-m", "-w", "-W", "-d", "-L", "-B", "+v", "-v")
_LONG_VALUED = ("--jobs", "--clones", "--seed", "--format", "--encoding")
_NORMALISATIONS = {"0": 0, "probability": 0, "1": 1, "addfactor": 1, "2": 2, "logprobability": 2}
_HELP = "`biasengine timbl --help` lists the flags that are."


@dataclass
class Options:
    train: str = ""
    test: str = ""
    output: str = ""
    format: str = ""
    width: int = 0
    features: int = 0
    igtree: bool = False
    k: int = 1
    metric: str = "O"
    metrics: list[tuple[str, int, int]] = field(default_factory=list)
    """A letter, and the first and last feature that it is for."""
    metric_text: str = "O"
    weighting: str = "gr"
    weights_from: str = ""
    weights_to: str = ""
    vote: str = "Z"
    decay: float = 1.0
    power: float = 1.0
    least: int = 1
    bins: int = 20
    normalisation: int | None = None
    addend: float = 1.0
    exact: bool = False
    sloppy: bool = False
    levels: set[str] = field(default_factory=lambda: {"f"})
    jobs: int | None = None
    seed: int = 0
    encoding: str = ""
    json: bool = False

    @property
    def leave_one_out(self) -> bool:
        return self.test == LEAVE_ONE_OUT


def _unsupported(what: str, hint: str = _HELP) -> InputError:
    return InputError(f"`{what}` is not supported", hint)


def _whole(flag: str, value: str, least: int = 1) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", value) or int(value) < least:
        raise InputError(f"`{flag}` cannot be `{value}`", f"It must be a whole number from {least} up.")
    return int(value)


def _number(flag: str, value: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", value) or math.isinf(float(value)):
        raise InputError(f"`{flag}` cannot take `{value}`", "It must be a number that is not negative.")
    return float(value)


def _one_of(flag: str, value: str, valid: Mapping[str, object]) -> str:
    for name in valid:
        if name.lower() == value.lower():
            return name
    raise _unsupported(f"{flag} {value}", f"The choices are: {', '.join(valid)}.")


def _pairs(flags: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, whether that is joined to it or follows."""
    waiting = list(reversed(flags))
    while waiting:
        word = waiting.pop()
        if word[:1] not in ("-", "+"):
            raise InputError(f"`{word}` belongs to no flag", "Write it as: biasengine timbl -f TRAIN -t TEST")
        flag, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:])
        needed = flag in _VALUED or flag in _LONG_VALUED
        optional = flag in ("-G", "--sloppy") and waiting and waiting[-1][:1] not in ("-", "+")
        if not value and (needed or optional):
            value = waiting.pop() if waiting else ""
            if not value or (value[0] in "-+" and len(value) > 1):
                raise InputError(f"`{flag}` needs a value", "See `biasengine timbl --help`.")
        yield ("--sloppy", "") if word == "-sloppy" else (flag, value)


def parse(flags: Sequence[str]) -> Options:
    options, given = Options(), set()
    for flag, value in _pairs(flags):
        if flag in given and flag not in ("+v", "-v"):
            raise InputError(f"`{flag}` is given twice", "Keep one.")
        given.add(flag)
        _set(options, flag, value)
    _check(options)
    return options


def _set(options: Options, flag: str, value: str) -> None:
    texts = {"-f": "train", "-t": "test", "-o": "output", "-W": "weights_to", "--encoding": "encoding"}
    counts = {"-l": "width", "-N": "features", "-k": "k", "-L": "least", "--jobs": "jobs", "--clones": "jobs"}
    if flag in texts:
        setattr(options, texts[flag], value)
    elif flag in counts:
        setattr(options, counts[flag], _whole(flag, value))
    elif flag == "-B":
        options.bins = _whole(flag, value, 2)
    elif flag == "--seed":
        options.seed = _whole(flag, value, 0)
    elif flag in ("-F", "--format"):
        options.format = _one_of(flag, value, dict.fromkeys(FORMATS))
    elif flag == "-a":
        trees = {"0": False, "IB1": False, "1": True, "IG": True, "IGTree": True}
        options.igtree = trees[_one_of(flag, value, trees)]
    elif flag == "-m":
        _set_metrics(options, value)
    elif flag == "-w":
        _set_weights(options, value)
    elif flag == "-d":
        _set_vote(options, value)
    elif flag == "-G":
        kind, colon, addend = (value or "0").partition(":")
        options.normalisation = _NORMALISATIONS[_one_of(flag, kind, _NORMALISATIONS)]
        if colon and options.normalisation != 1:
            raise _unsupported(f"-G {value}", "Only -G 1 takes a number.")
        options.addend = _number(flag, addend) if colon else 1.0
    elif flag in ("+v", "-v"):
        levels = {_one_of(flag, level, dict.fromkeys(_LEVELS)) for level in value.split("+")}
        options.levels = options.levels | levels if flag == "+v" else options.levels - levels
    elif flag == "--sloppy":
        truths = {"true": True, "yes": True, "false": False, "no": False}
        options.sloppy = truths[_one_of(flag, value or "true", truths)]
    elif flag in ("+x", "-x") and not value:
        options.exact = flag == "+x"
    elif flag == "--json" and not value:
        options.json = True
    elif flag != "+D" or value:  # +D asks for the votes at every node of the tree, which are always kept
        raise _unsupported(flag + value if flag[1:] in ("x", "D") else flag)


def _set_metrics(options: Options, text: str) -> None:
    options.metric_text = text
    options.metric, *parts = text.upper().split(":")
    for letter in (options.metric, *(part.rstrip("0123456789,-") for part in parts)):
        if len(letter) != 1 or letter not in METRICS:
            raise _unsupported(f"-m {letter or text}", f"The metrics are: {', '.join(METRICS)}.")
    for part in parts:
        for stretch in part[1:].split(","):
            ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", stretch)
            first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
            if not 1 <= first <= last:
                raise InputError(f"`{part}` in `-m` names no features", "Write it as: -mO:N3:I2,5-7")
            options.metrics.append((part[0], first, last))


def _set_weights(options: Options, value: str) -> None:
    names = {**{str(number): name for number, name in enumerate(WEIGHTINGS)}, **{n: n for n in WEIGHTINGS}}
    file, _, kind = value.rpartition(":")
    if not re.fullmatch(r"[0-9]|nw|gr|ig|x2|sv|sd", kind, re.IGNORECASE):
        file, kind = value, "gr"
    options.weights_from, options.weighting = file, names[_one_of("-w", kind, names)]


def _set_vote(options: Options, value: str) -> None:
    exponential = value[:2].upper() == "ED"
    options.vote = "ED" if exponential else _one_of("-d", value, dict.fromkeys(("Z", "ID", "IL", "ED:A[:B]")))
    if exponential and value[2:]:
        decay, colon, power = value[2:].removeprefix(":").partition(":")
        options.decay, options.power = _number("-d", decay), _number("-d", power) if colon else 1.0


def _check(options: Options) -> None:
    if not options.train:
        raise InputError("there is no training file", "Write it as: biasengine timbl -f TRAIN -t TEST")
    if options.test == "cross_validate" or options.test.startswith("@"):
        raise _unsupported(
            f"-t {options.test}", "`biasengine eval` cross-validates, and compares expressions."
        )
    if options.sloppy and not options.leave_one_out:
        raise InputError("`--sloppy` belongs to leave-one-out", "Add `-t leave_one_out`.")
    if options.output and not options.test:
        raise InputError("there is no test file, so `-o` would have nothing to write", "Add `-t FILE`.")
    if options.width:
        if options.format not in ("", "Compact"):
            raise InputError("`-l` belongs to the format Compact", "Leave out `-l` or `-F`.")
        options.format = "Compact"
    if options.format in ("Sparse", "Binary") and not options.features:
        raise InputError(f"`-F {options.format}` needs the number of features", "Add `-N`, as in -N 1000.")
    if options.igtree:
        letters = {options.metric, *(letter for letter, _, _ in options.metrics)}
        clashes = {
            f"-k {options.k}": options.k > 1,
            f"-m {options.metric_text}": not letters <= {"O", "I", "N"} or options.metric == "N",
            f"-d {options.vote}": options.vote != "Z",
            "+x": options.exact,
            "+v n": "n" in options.levels,
            "-t leave_one_out": options.leave_one_out,
        }
        for flag in (flag for flag, clash in clashes.items() if clash):
            raise InputError(f"`{flag}` does not go with IGTree", "Leave out `-a1`: exact search is as fast.")
