"""The class of python-timbl, so that a script which uses that package changes only its import."""

import os
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from biasengine import InputError, ModelError, Registry
from biasengine_plugins.timbl import _experiment, _flags
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl._options import CROSS_VALIDATE, LEAVE_ONE_OUT, Options
from biasengine_plugins.timbl._output import Writer, votes_by_row
from biasengine_plugins.timbl._saving import save
from biasengine_plugins.timbl.spelling import unescaped

_SEPARATORS = {"tabbed": "\t", "columns": " ", "c4.5": ","}


class LoadException(ModelError):
    """`TimblClassifier` finds no instance base to load."""


class ClassifyException(InputError, ValueError):
    """`TimblClassifier` cannot take a case."""


class TimblClassifier:
    """A classifier with TiMBL's options, which keeps its cases and results in files.

    Parameters
    ----------
    fileprefix
        The files are PREFIX.train, PREFIX.ibase, PREFIX.wgt and PREFIX.out.
    timbloptions
        Flags of `biasengine timbl`, such as `-a 0 -k 3`.
    format
        Tabbed, Columns or C4.5. No value may hold the format's separator.
    dist
        Whether `classify` gives the distribution and the distance as well as the label.
    encoding
        That of the files.
    overwrite
        Whether the first `flush` replaces PREFIX.train, rather than adding to it.
    flushthreshold
        `append` flushes when it holds so many cases.
    threading, debug
        Accepted; they change nothing.
    normalize
        Whether a distribution adds up to 1.
    flushdir
        A folder for PREFIX.train.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     classifier = TimblClassifier(f"{folder}/plural", "-k 1")
    ...     classifier.append(("a", "t"), "s")
    ...     classifier.append(("o", "x"), "es")
    ...     classifier.train()
    ...     classifier.classify(("a", "t"))
    ('s', {'s': 1.0}, 0.0)
    """

    def __init__(
        self,
        fileprefix: str | os.PathLike[str],
        timbloptions: str = "",
        format: str = "Tabbed",
        dist: bool = True,
        encoding: str = "utf-8",
        overwrite: bool = True,
        flushthreshold: int = 10_000,
        threading: bool = False,
        normalize: bool = True,
        debug: bool = False,
        *,
        flushdir: str | os.PathLike[str] | None = None,
    ) -> None:
        if format.lower() not in _SEPARATORS:
            raise InputError(f"there is no format `{format}` here", "The choices are: Tabbed, Columns, C4.5.")
        self.fileprefix, self.timbloptions, self.format = os.fspath(fileprefix), timbloptions, format
        self.dist, self.encoding, self.normalize = dist, encoding, normalize
        self.flushthreshold, self.delimiter = flushthreshold, _SEPARATORS[format.lower()]
        self.instances: list[str] = []
        """The lines that have been appended and not yet flushed."""
        self._overwrite = overwrite
        self._train_file = f"{Path(flushdir, Path(fileprefix).name) if flushdir else self.fileprefix}.train"
        options = _flags.parse(["-F", format, *shlex.split(timbloptions)])
        levels = options.levels | {"db", "di"} if dist else options.levels
        self._options = replace(options, levels=levels, distributions=options.distributions or dist)
        _flags.check(replace(self._options, train=self._train_file, test="test"))
        self._writer: Writer | None = None
        self._accuracy: float | None = None

    def _line(self, features: Iterable[object], classlabel: object) -> str:
        fields = [str(value) for value in (*features, classlabel)]
        for field in fields:
            if not field.strip() or {self.delimiter, "\n", "\r"} & set(field):
                hint = f"No value may be blank, or hold {self.delimiter!r} or a line end."
                raise ClassifyException(f"{field[:80]!r} cannot be a value", hint)
        return self.delimiter.join(fields) + "\n"

    def append(self, features: Iterable[object], classlabel: object) -> None:
        """Add a training case. It counts from the next `train` on."""
        self.instances.append(self._line(features, classlabel))
        if len(self.instances) >= self.flushthreshold:
            self.flush()

    def flush(self) -> bool:
        """Write the appended cases to PREFIX.train, and say whether there were any."""
        if not self.instances:
            return False
        self._add_lines(self._train_file, self.instances, self._overwrite)
        self.instances, self._overwrite = [], False
        return True

    def addinstance(
        self, testfile: str | os.PathLike[str], features: Iterable[object], classlabel: object = "?"
    ) -> None:
        """Add a case to the end of `testfile`, for `test`."""
        self._add_lines(testfile, [self._line(features, classlabel)], overwrite=False)

    def _add_lines(self, path: str | os.PathLike[str], lines: list[str], overwrite: bool) -> None:
        text = "".join(lines).encode(self.encoding)
        with Path(path).open("wb" if overwrite else "ab") as file:
            file.write(text)

    def train(self, save: bool = False) -> None:
        """Learn from PREFIX.train, after a `flush`; and with `save`, store the result."""
        self.flush()
        self._learn(replace(self._options, train=self._train_file))
        if save:
            self.save()

    def save(self) -> None:
        """Write the instance base PREFIX.ibase and the weights PREFIX.wgt, which TiMBL reads too."""
        if self._writer is None:
            raise ModelError("there is nothing to save", "Call `train` first.")
        files = {"base_to": f"{self.fileprefix}.ibase", "weights_to": f"{self.fileprefix}.wgt"}
        save(self._writer.trained, replace(self._options, **files))  # type: ignore[arg-type]

    def load(self) -> None:
        """Open PREFIX.ibase. `classify` and `test` do so by themselves if nothing was trained."""
        options = replace(self._options, base_from=f"{self.fileprefix}.ibase")
        weights = f"{self.fileprefix}.wgt"
        if not Path(options.base_from).is_file():
            raise LoadException(f"there is no instance base {options.base_from}", "Call `train`, and `save`.")
        if options.igtree and not options.weights_from and Path(weights).exists():
            options = replace(options, weights_from=weights)
        self._learn(options)

    def _learn(self, options: Options) -> None:
        self._writer = Writer(_experiment.train(options, Registry.installed()))

    def _ready(self) -> Writer:
        if self._writer is None:
            self.load()
        assert self._writer is not None
        return self._writer

    def classify(
        self, features: Iterable[object], allowtopdistribution: bool = True
    ) -> tuple[str, dict[str, float], float] | str:
        """The label, each label's votes, and the nearest neighbour's distance; without `dist`, the label.

        Without `allowtopdistribution`, a case that matches nothing gets no label and no votes.
        """
        writer = self._ready()
        trained = writer.trained
        fields = self._line(features, "?").encode(self.encoding).split(self.delimiter.encode())[:-1]
        if len(fields) != (wanted := len(trained.letters)):
            message = f"this case has {len(fields)} features, and the training cases have {wanted}"
            raise ClassifyException(message, "Give one value for each feature, and no class.")
        codes = trained.reader.codes.encode([f if self.delimiter == "\t" else f.strip() for f in fields])
        votes = trained.votes(Instances(codes[None], trained.classes[:1]), False, self.dist)
        assert votes.winner is not None and votes.distance is not None

        def name(label: int) -> str:
            return trained.reader.codes.spelt[int(trained.classes[label])].decode(self.encoding)

        label, distance = name(votes.winner[0]), float(votes.distance[0])
        shares = writer.beamed(writer.normalised(next(votes_by_row(votes, np.arange(2)))))
        if not allowtopdistribution and distance >= sum(trained.weights) * (1 - 1e-9):
            label, shares = "", {}
        total = sum(shares.values()) if self.normalize else 1
        named = {name(number): vote / total for number, vote in shares.items()}
        return (label, named, distance) if self.dist else label

    def test(self, testfile: str | os.PathLike[str]) -> float:
        """Classify the cases of a file, write PREFIX.out, and give the accuracy, from 0 to 1."""
        trained = self._ready().trained
        return self._scored([_experiment.test(trained, os.fspath(testfile), f"{self.fileprefix}.out")])

    def leaveoneout(self) -> float:
        """Classify each training case by all the others, write PREFIX.out, and give the accuracy."""
        self.flush()
        _flags.check(options := replace(self._options, train=self._train_file, test=LEAVE_ONE_OUT))
        trained = _experiment.train(options, Registry.installed())
        return self._scored([_experiment.leave_one_out(trained, f"{self.fileprefix}.out")])

    def crossvalidate(self, foldsfile: str | os.PathLike[str]) -> float:
        """Test each file that `foldsfile` lists by the others, write FILE.cv, and give the accuracy."""
        options = replace(self._options, train=os.fspath(foldsfile), test=CROSS_VALIDATE)
        _flags.check(options)
        files = _experiment.fold_files(options)
        return self._scored(list(_experiment.cross_validate(options, files, Registry.installed())))

    def _scored(self, outcomes: list[_experiment.Outcome]) -> float:
        self._accuracy = sum(each.correct for each in outcomes) / sum(len(each.cases) for each in outcomes)
        return self._accuracy

    def getAccuracy(self) -> float:
        """The accuracy of the last test."""
        if self._accuracy is None:
            raise ModelError("nothing has been tested", "Call `test` first.")
        return self._accuracy

    def readtestoutput(self) -> Iterator[tuple[list[str], str, str, dict[str, float] | None, float | None]]:
        """For each line of PREFIX.out: the features, the class, the answer, the votes and the distance.

        The votes are as the file has them. They and the distance are None where it has none.
        """
        path, levels = Path(f"{self.fileprefix}.out"), self._options.levels
        if not path.is_file():
            raise ModelError(f"there is no {path} to read", "Call `test` first.")
        with path.open("rb") as file:
            for line in file:
                if self._options.lists_neighbours and line.startswith((b"# k=", b"#\t")):
                    continue
                case, votes, distance = line.rstrip(b"\n"), None, None
                if "md" in levels:
                    case = case.rpartition(b" ")[0]
                if "di" in levels:
                    case, _, number = case.rpartition(b" " * 8)
                    distance = float(number)
                if levels & {"db", "k"}:
                    case, votes = self._without_votes(case)
                if "cf" in levels:
                    case = case.rpartition(b" [")[0]
                *features, gold, answer = case.decode(self.encoding).split(self.delimiter)
                yield features, gold, answer, votes, distance

    def _without_votes(self, line: bytes) -> tuple[bytes, dict[str, float]]:
        """A line up to its final `{ A 2.00000, B 1.00000 }`, and those votes. A class may be a brace."""
        words = line.removesuffix(b" }").split(b" ")
        start = next(at for at in range(len(words) - 1, 0, -2) if words[at - 2] == b"{") - 1
        pairs = zip(words[start::2], words[start + 1 :: 2], strict=True)
        votes = {unescaped(name).decode(self.encoding): float(vote.rstrip(b",")) for name, vote in pairs}
        return b" ".join(words[: start - 1]), votes
