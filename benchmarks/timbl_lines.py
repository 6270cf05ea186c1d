"""Generated command lines for TiMBL, each with small data files that are full of ties."""

import random
from dataclasses import dataclass, field

FORMATS = ("C4.5", "C4.5", "Columns", "Columns", "Tabbed", "ARFF", "Compact", "Sparse", "Binary")
ORDERS = ("DO", "GRO", "IGO", "1/V", "G/V", "I/V", "X2O", "X/V", "SVO", "S/V", "GxE", "IxE", "1/S")
WORDS = ("a", "ab", "ba", "abc", "bca", "cab", "é", "x\\y", "(", "]", "A", "abab", "=", "{")
FEATURES = 4


@dataclass
class Trial:
    """Files, and command lines that run one after the other in their folder."""

    files: dict[str, str] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)


class Generator:
    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        self.format = self.draw.choice(FORMATS)
        self.numeric = self.format == "Binary" or (self.format != "Compact" and self.draw.random() < 0.35)
        pools = {"Compact": list("abcdefg+-="), "Binary": ["0", "1"]}
        numbers = ["0", "1", "2", "3", "0.5", "1.5", "7", "-2", "0.1", "0.3", "12"]
        words = [word for word in WORDS if self.format != "Sparse" or word != "("]
        pool = pools.get(self.format, numbers if self.numeric else words)
        self.values = [
            self.draw.sample(pool, self.draw.randint(2, min(7, len(pool)))) for _ in range(FEATURES)
        ]
        self.classes = self.draw.sample("CABDE", self.draw.randint(2, 5))

    def some(self, chance: float, *choices: str) -> list[str]:
        return [self.draw.choice(choices)] if self.draw.random() < chance else []

    def line(self, number: str) -> str:
        row = [self.draw.choice(values) for values in self.values]
        rule = self.classes[self.values[1].index(row[1]) % len(self.classes)]
        label = rule if self.draw.random() < 0.5 else self.draw.choice(self.classes)
        if self.format == "Sparse":
            text = "".join(f"({n},{v})" for n, v in enumerate(row, 1) if v != self.values[n - 1][0]) + label
        elif self.format == "Binary":
            text = "".join(f"{n}," for n, v in enumerate(row, 1) if v == "1") + label
        else:
            text = {"Columns": " ", "Tabbed": "\t", "Compact": ""}.get(self.format, ",").join([*row, label])
        numbers = {"exemplar": ("0.5", "1", "2", "1.25", "3"), "count": ("1", "2", "3")}
        return f"{text} {self.draw.choice(numbers[number])}\n" if number else text + "\n"

    def data(self, lines: int, number: str = "") -> str:
        return "@data\n" * (self.format == "ARFF") + "".join(self.line(number) for _ in range(lines))

    def reading(self) -> list[str]:
        named = {"Compact": "-l 1", "Sparse": "-F Sparse -N 4", "Binary": "-F Binary -N4"}
        guessed = self.format in ("C4.5", "Columns") and self.draw.random() < 0.8
        return [] if guessed else [named.get(self.format, f"-F {self.format}")]

    def metric(self, tree: bool) -> list[str]:
        if tree:
            return self.some(0.2, "-mO:I2", "-mO:I1,4")
        choices = ["-mM", "-m J", "-mS", "-mO:I3", "-mM:O1:I4", "-mO:M2-3", "-mL", "-mDC", "-mO:L1,2"]
        if self.numeric:
            choices = [
                *choices[:5],
                "-mN",
                "-mN",
                "-mO:N1,3",
                "-mM:N2",
                "-mE",
                "-mO:E4",
                "-mC",
                "-mD",
                "-mC:I1",
            ]
        return self.some(0.6, *choices)

    def weighting(self) -> list[str]:
        flags = self.some(
            0.5, "-w0", "-w2", "-w 3", "-w sv", "+w IG", "-w1", "-w given", *["-w5"] * self.numeric
        )
        return flags + self.some(0.05, "--Diversify")

    def testing(self, tree: bool) -> list[str]:
        levels = self.draw.sample(
            ["db", "db", "di", "di", "md", "cs", "s", *([] if tree else "nk")], self.draw.randint(0, 3)
        )
        normalised = self.some(0.25, "-G", "-G0", "+G1", "-G 1:0.5", "-G2", "-G probability")
        levels += self.some(0.4, "cf") if normalised else []
        flags = [*normalised, *self.some(0.1, "--Beam=1", "--Beam=2"), *self.some(0.1, "+%", "-%")]
        flags += [self.draw.choice(("+v ", "+v", "+v+")) + "+".join(levels)] if levels else []
        if not tree:
            flags += (
                self.some(0.6, "-k2", "-k 3", "-k5")
                + self.some(0.15, "+x", "-x")
                + self.some(0.1, "-L2", "-L 3")
            )
            flags += self.some(0.3, "-dID", "-d ID", "-dZ", "-dED:1", "-d ED:2:0.5", "-dED1", "-dIL")
        return flags + self.some(0.1, "-e 10", "-p 5", "-M 10", "-c 2", "--clones=2", "--silly", "-Z")

    def trial(self) -> Trial:
        kind = self.draw.choice(
            [*["test"] * 6, *["base"] * 4, "add", "leave_one_out", "folds", "list", "tables"]
        )
        algorithms = [
            "",
            "",
            "-a0",
            "-a1 +D",
            "-a IGTREE +D",
            "-a2 -q1",
            "-a2 -q 2",
            "-a3 -b 8",
            "-a4",
            "-a tribl2",
        ]
        algorithm = self.draw.choice(algorithms) if kind in ("test", "base", "list") else ""
        algorithm = self.draw.choice(["", "", "-a3 -b 8"]) if kind == "add" else algorithm
        tree = "+D" in algorithm
        numbered = "".join(self.some(0.15, "-s", "-s0", "-s1", "--occurrences=train", "--occurrences=both"))
        number = numbered and ("count" if "occ" in numbered else "exemplar")
        in_test = number if numbered in ("-s", "-s0", "--occurrences=both") else ""
        files = {"train": self.data(self.draw.choice((12, 40, 120)), number), "test": self.data(25, in_test)}
        files["given"] = "".join(
            f"{n} {self.draw.choice((0.5, 1, 2, 0.25))}\n" for n in range(1, FEATURES + 1)
        )
        common = [algorithm, numbered, *self.reading(), *self.metric(tree), *self.weighting()]
        common += self.some(0.07 * (self.format in ("C4.5", "Columns") and not self.numeric), "-T1", "-T 3")
        learning = self.some(0.1, *(f"--Treeorder={order}" for order in ORDERS)) + self.some(
            0.1, "-B3", "-B 5"
        )
        learning += self.some(0.05 * (kind == "test"), "--limit=3", "--limit 2")
        testing = " ".join([*common, *self.testing(tree), *self.some(0.3 * (kind != "folds"), "-o out")])
        train = " ".join(["-f train", *learning])
        saving = " ".join([*self.some(0.4, "-H", "+H"), *self.some(0.2, "-W weights", "-n names", "-X xml")])
        stored = f"{train} {' '.join(common)} -I base {saving}"
        if kind == "add":
            files["more"] = self.data(10, number)
        elif kind == "folds":
            files |= {f"part{n}": self.data(15, number) for n in range(3)} | {
                "train": "part0\npart1\npart2\n"
            }
        elif kind == "list":
            lines = (
                " ".join(["-t test", *self.testing(tree), *self.some(0.5, f"-o o{n}")]) for n in range(3)
            )
            files["list"] = "\n".join(lines) + "\n"
        clip = self.draw.choice(("-c 1", "-c3", ""))
        commands = {
            "test": [f"{train} -t test {testing}"],
            "base": [stored, f"-i base -t test {testing}"],
            "add": [stored, f"-i base -f more -t test {testing} -I larger"],
            "leave_one_out": [
                f"{train} -t leave_one_out {testing} {''.join(self.some(0.3, '--sloppy=true'))}"
            ],
            "folds": [f"{train} -t cross_validate {testing}"],
            "list": [f"{train} -t @list {' '.join(common)}"],
            "tables": [
                f"{train} {' '.join(common)} -U shares --matrixout=costs {clip}",
                f"{train} -t test {testing} {clip} {self.draw.choice(('-u shares', '--matrixin=costs'))}",
            ],
        }[kind]
        return Trial(files, [" ".join(command.split()) for command in commands])
