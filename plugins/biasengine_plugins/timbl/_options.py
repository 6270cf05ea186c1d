"""What TiMBL's flags ask for, and the names of the files that follow from it."""

from dataclasses import dataclass, field
from pathlib import Path

LEAVE_ONE_OUT, CROSS_VALIDATE = "leave_one_out", "cross_validate"
ALGORITHMS = ("IB1", "IGTree", "TRIBL", "IB2", "TRIBL2")
WEIGHTINGS = ("nw", "gr", "ig", "x2", "sv", "sd")


@dataclass
class Options:
    """One field for each flag. A file that was not named is the empty text."""

    train: str = ""
    test: str = ""
    base_from: str = ""
    weights_from: str = ""
    probabilities_from: str = ""
    matrices_from: str = ""
    input_folder: str = ""

    output: str = ""
    base_to: str = ""
    xml_to: str = ""
    weights_to: str = ""
    names_to: str = ""
    probabilities_to: str = ""
    matrices_to: str = ""
    output_folder: str = ""

    format: str = ""
    encoding: str = ""
    width: int = 0
    features: int = 0
    class_field: int = 0
    """The field that holds the class, from 1; 0 for the last."""
    numbered: tuple[str, ...] = ()
    """Which of `train` and `test` have a number after each case."""
    number_is: str = ""
    """What the number after a training case is: `occurrences`, an `exemplar` weight, or nothing of use."""

    algorithm: str = "IB1"
    tribl_depth: int = 0
    bootstrap: int = 0
    k: int = 1
    metric: str = "O"
    metrics: tuple[tuple[str, int, int], ...] = ()
    """A metric's letters, and the first and last feature that it is for."""
    least: int = 1
    clip: int = 10
    weighting: str = "gr"
    bins: int = 20
    diversify: bool = False
    limit: int = 0
    tree_order: str = ""
    vote: str = "Z"
    decay: float = 1.0
    power: float = 1.0
    exact: bool = False
    sloppy: bool = False
    random_ties: bool = False
    seed: int = 0

    levels: frozenset[str] = frozenset({"f"})
    normalisation: str = "none"
    addend: float = 1.0
    beam: int = 0
    neighbours_only: bool = False
    most_neighbours: int = 500
    percentage: bool = False
    hashed: bool = True
    distributions: bool = False
    jobs: int | None = None
    json: bool = False
    version: bool = False
    help: bool = False
    written: dict[str, str] = field(default_factory=dict)
    """Each flag's first value as it was typed, which is how it goes into the output's name."""

    @property
    def leave_one_out(self) -> bool:
        return self.test == LEAVE_ONE_OUT

    @property
    def igtree(self) -> bool:
        return self.algorithm == "IGTree"

    @property
    def lists_neighbours(self) -> bool:
        return self.neighbours_only or bool(self.levels & {"n", "k"})

    def input_path(self, name: str) -> str:
        """Where to read `name`: in the folder of -P, unless it names a folder itself."""
        return _in_folder(self.input_folder, name)

    def output_path(self, name: str) -> str:
        """Where to write `name`: in the folder of -O, unless it names a folder itself."""
        return _in_folder(self.output_folder, name)

    def output_file(self) -> str:
        """The file of -o, or else TiMBL's name for it, which is made of the test file and the flags."""
        if self.output:
            return self.output_path(self.output)
        tested = self.input_path(self.train if self.leave_one_out else self.test)
        tested = self.output_path(Path(tested).name) if self.output_folder else tested
        written = self.written
        weighting = written.get("@w") or ("ud" if self.weights_from else self.weighting)
        if self.igtree:
            parts = [self.algorithm, weighting]
        else:
            depth = f"-{self.tribl_depth}" if self.algorithm == "TRIBL" else ""
            parts = ["LOO" if self.leave_one_out else self.algorithm + depth, written.get("m", "O")]
            parts += [f"L{written['L']}"] if "L" in written else []
            parts += weighting, f"k{written.get('k', 1)}", written.get("d", "")
        return ".".join(filter(None, [tested, *parts, "X" if self.exact else "", "out"]))

    def percentage_file(self, output: str) -> str:
        """The file that +% writes beside `output`."""
        stem, dot, ending = output.rpartition(".")
        return f"{stem if dot and '/' not in ending and self.test != CROSS_VALIDATE else output}.%"


def _in_folder(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}" if folder and name not in ("", "-") and "/" not in name else name
