import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TRAIN = "a,x,1,A\na,y,2,B\nb,x,3,A\nb,y,4,B\nb,y,4,A\nc,z,5,C\na,x,1,A\n"
TEST = "a,x,1,A\nb,y,4,B\nq,z,7,D\n"
OPTIONS = [
    *(
        "",
        "-w0",
        "-w2",
        "-w3",
        "-w4",
        "-k3",
        "-k3 +x",
        "-k5 -dID",
        "-k5 -dED:1",
        "-k2 -d ED:2:2 -G1:0.5",
        "-k3 -G2",
        "-dID",
    ),
    *(
        "-mM",
        "-mM -k3",
        "-mM -L2 -k3",
        "-mJ -k3",
        "-mL",
        "-mN -w0 -k3",
        "-mO:N1-2:I3 -B5",
        "-a1 +D",
        "-a1 +D -w0 -mO:I2",
    ),
]
needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="TiMBL is not installed")


@pytest.fixture
def run(cli):
    """Runs the command on two texts, and gives the output file."""

    def invoke(flags="", train=TRAIN, test=TEST):
        for name, text in ("train", train), ("test", test):
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        cli("timbl", "-f", "train", *([] if "-t " in flags else ["-t", "test"]), "-o", "ours", *flags.split())
        return Path("ours").read_bytes().decode(errors="surrogateescape")

    return invoke


def timbl(flags):
    command = [
        "timbl",
        "-f",
        "train",
        *([] if "-t " in flags else ["-t", "test"]),
        "-o",
        "theirs",
        *flags.split(),
    ]
    said = subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")
    return Path("theirs").read_bytes().decode(errors="surrogateescape"), said


def tenths(lines, seed):
    """Few values and classes at random: nearly every vote ties, and sums differ in their last bit."""
    draw = random.Random(seed)
    rows = (
        [*(str(draw.randrange(size) / 10) for size in (11, 6, 3, 25)), draw.choice("CAB")]
        for _ in range(lines)
    )
    return "".join(",".join(row) + "\n" for row in rows)


@needs_timbl
@pytest.mark.parametrize("flags", OPTIONS)
def test_whole_lines_are_timbls(run, flags):
    listed = "" if "-a1" in flags or "+x" in flags else "+v n"
    for lines, more in (12, ""), (150, ""), (60, listed):
        every = f"{flags} +v db+di {more}"
        assert run(every, tenths(lines, lines), tenths(60, 0)) == timbl(every)[0]


@needs_timbl
@pytest.mark.parametrize("flags", ["", "-w3 -k2", "-mM -L2 -k3", "-mO:N1 -B3", "--sloppy=true", "-k2 +x"])
def test_leave_one_out_is_timbls(run, flags):
    flags += " -t leave_one_out +v db"
    assert run(flags, tenths(80, 1)) == timbl(flags)[0]


@needs_timbl
@pytest.mark.parametrize("flags", ["-Z", "-Z +x -k40 -w0 +v db+di", "-Z -k2 +v k", "-M10 -k3 -w0 +v n"])
def test_listed_neighbours_are_timbls(run, flags):
    assert run(flags, tenths(60, 1), tenths(60, 0)) == timbl(flags)[0]


@needs_timbl
@pytest.mark.parametrize("metric", ["-mM", "-mM -L3", "-mJ"])
def test_leave_one_out_with_given_probabilities_is_timbls_from_one_fit(run, monkeypatch, metric):
    monkeypatch.delattr("biasengine_plugins.timbl._trained.Trained.without")
    run("-mM -U shares", tenths(80, 1), tenths(1, 0))
    flags = f"{metric} -u shares -k2 -t leave_one_out +v db+di"
    assert run(flags, tenths(80, 1)) == timbl(flags)[0]


@needs_timbl
def test_inverse_linear_votes_are_timbls_up_to_its_first_tie(run):
    for line in tenths(6, 0).splitlines(keepends=True):
        assert run("-k3 -dIL +v db", tenths(80, 1), line) == timbl("-k3 -dIL +v db")[0]


@needs_timbl
@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("", "a, b ,X.\n\nb,,c,X..\nc,d,Y .\ntoo,many,here,Z\n#,d e,Z Z\r\n"),
        ("", b"a  c\\d X\\y.\nb\tc Y\r\n\xe9 \xc2\xa0 Y\ne\xcc\x81 c Z\n\xc3\xa9 c Y"),
        ("-F Tabbed", "a b\tc\\d\tX y.\nb\t\t c\tY\n b\tc \tY \r\n"),
        ("-l2", "aabbXX\nabbbYY\na cbYY\nabc\naabbccdd\n"),
        ("-F ARFF", "% x\n@relation r\n@attribute a {a}\n@DATA\n% c\na, b ,X.\n\n'c d',e,Y\n"),
        ("-F Sparse -N3 -mO:N2", "(1,a)(3,b) X\n(2,0.5)(3,b)Y\n(1,0)(2,1) Y\nZ\n(1,a) (2,1) X\n(9,a) X\n"),
        ("-F Binary -N3", "1,3,X\n2,Y\nZ\n3,1, X\n1, 2,Y.\n7,X\n"),
    ],
)
def test_formats_are_timbls(run, flags, text):
    flags += " -k2 +v db+di+n"
    assert run(flags, text, text) == timbl(flags)[0]


@needs_timbl
def test_weight_files_and_scores_are_timbls(run, cli):
    run("-mO:I1 -W ours.w", tenths(90, 1), tenths(60, 0))
    timbl("-mO:I1 -W theirs.w")
    assert Path("ours.w").read_text().split() == Path("theirs.w").read_text().split()
    flags = "-w theirs.w:2 +v di+cs+cm"
    output, said = timbl(flags)
    ours = cli("timbl", "-f", "train", "-t", "test", "-o", "ours", *flags.split()).out
    assert Path("ours").read_text() == output
    assert set(ours[ours.index("Scores per") :].splitlines()) <= set(said.splitlines())


@pytest.mark.parametrize(
    "flags",
    [
        *OPTIONS,
        "+v n",
        "-k2 -dIL",
        "-t leave_one_out -mM",
        "-t leave_one_out --sloppy",
        "-a2 -q2 -k2",
        "-a3 -b9 -mS",
        "-a4 -mDC",
        "-mC",
        "-mD",
        "-mE -w5",
        "--Diversify --Treeorder=DO",
        "-R0 -w0",
    ],
)
def test_the_printed_expression_makes_the_same_predictions(cli, flags):
    Path("train.data").write_text(tenths(70, 1))
    Path("test.data").write_text(tenths(40, 0))
    loo = "-t " in flags
    said = cli(
        "timbl", "-f", "train.data", *([] if loo else ["-t", "test.data"]), "-o", "out", *flags.split()
    ).out
    expression = said.partition("Equivalent expression: ")[2].splitlines()[0]
    cli(
        "eval",
        "train.data",
        *(["--loo"] if loo else ["--test", "test.data"]),
        "-e",
        expression,
        "--predictions",
        "p.tsv",
    )
    ours = [line.split(",")[-1] for line in Path("out").read_text().splitlines() if line[0] != "#"]
    header, *rows = (line.split("\t") for line in Path("p.tsv").read_text().splitlines())
    assert [row[header.index("prediction")] for row in rows] == ours


def test_a_tie_among_identical_cases_skips_the_others_at_distance_0(run):
    """Under -mM, `a` and `b` are the same value."""
    train = "a,x,A\na,x,B\nb,x,A\nb,x,B\nc,x,B\n"
    assert run("-mM -w0 +v db", train, "a,x,A\n") == "a,x,A,B { A 1.00000, B 2.00000 }\n"


def test_the_output_file_without_timbl_at_hand(run):
    assert run("+v db+di").splitlines() == [
        "a,x,1,A,A { A 2.00000 }        0.0000000000000",
        "b,y,4,B,B { A 1.00000, B 2.00000 }        0.0000000000000",
        "q,z,7,D,C { C 1.00000 }        0.89725013527925",
    ]


def test_files_as_people_save_them(run):
    clean = run()
    assert run("", "\ufeff" + TRAIN.replace("\n", "\r\n"), TEST.replace("\n", "\r").rstrip()) == clean
    assert run("--encoding utf-16", TRAIN.encode("utf-16"), TEST.encode("utf-16")) == clean


def test_it_answers_where_no_feature_has_weight(run):
    assert run("+v db+di", "a,x,A\nb,y,A\n", "a,y,B\n") == "a,y,B,A { A 2.00000 }        0.0000000000000\n"


def test_the_default_name_and_the_summary(run, cli):
    run()
    summary = json.loads(cli("timbl", "-ftrain", "-ttest", "-mM", "-L2", "-dED:2", "+x", "-w3", "--json").out)
    assert (summary["output"], summary["cases"]) == ("test.IB1.M.L2.x2.k1.ED:2.X.out", 3)
    assert Path(summary["output"]).exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-z --foo=1 +Q", "TiMBL has no flag `-z`, `--foo`, `+Q`"),
        ("-a2 +v cf", "`-a2` and `-q` need each other; `+v cf` needs normalised votes"),
        ("-a3", "needs the number of lines"),
        ("-dX", "`-d` cannot be `X`"),
        ("+v db+zz", "`+v` cannot be `zz`"),
        ("-s", "train, line 1: this line does not end in a weight"),
        ("-i absent", "absent: cannot be read"),
        ("-w5", "feature 1 has other values"),
        ("-mC", "feature 1 has other values"),
        ("-T9", "has no field 9"),
        ("-mM -u train", "train, line 1: this is no value with its probabilities"),
        ("-mM --matrixin=train", "train, line 1: this is no pair of values"),
        ("-I same -X same", "two of the flags would write to this file"),
        ("-O absent", "there is no such folder"),
        ("-k0", "a whole number from 1 up"),
        ("-k", "`-k` needs a value"),
        ("-dED:nan", "a number that is not negative"),
        ("-mO:N1:I1", "names feature 1 twice"),
        ("-mO:N", "names no features"),
        ("-mI", "ignores every feature"),
        ("-a1 -k3", "does not go with IGTree"),
        ("-F Sparse", "needs the number of features"),
        ("-F Sparse -N 99999999", "more than the limit"),
        ("-F ARFF", "follow @data"),
        ("--sloppy", "belongs to leave-one-out"),
        ("-o train", "would be overwritten"),
        ("-W test", "would be overwritten"),
        ("-w train", "train, line 1: this is no weight"),
        ("-w absent", "cannot be read"),
        ("stray", "belongs to no flag"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(run, cli, flags, message):
    run()
    assert message in cli("timbl", "-f", "train", "-t", "test", *flags.split(), code=2).err
    assert (Path("train").read_text(), Path("test").read_text()) == (TRAIN, TEST)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "holds no cases"),
        (b"a,A\n", "test, line 1: this line has 1 features"),
        (TEST.encode("utf-16"), "--encoding"),
    ],
)
def test_a_bad_test_file(run, cli, text, message):
    run()
    Path("test").write_bytes(text)
    assert message in cli("timbl", "-f", "train", "-t", "test", code=2).err


@pytest.mark.parametrize(
    ("flags", "same_as", "remark"),
    [("-k1 -k3", "-k3", "given twice; the last counts"), ("-mO:N9", "", "there are only 3")],
)
def test_what_timbl_lets_pass_gets_a_notice(run, cli, flags, same_as, remark):
    assert run(f"{flags} +v db") == run(f"{same_as} +v db")
    assert remark in cli("timbl", "-f", "train", *flags.split()).err


def test_random_ties_follow_the_seed_and_change_nothing_else(run):
    train, test = "a,A\na,B\nb,A\nb,A\n", "a,A\nb,B\n"
    outputs = [run(f"-R{seed} +x", train, test) for seed in (*range(8), 0)]
    assert (set(outputs), outputs[0]) == ({"a,A,A\nb,B,A\n", "a,A,B\nb,B,A\n"}, outputs[-1])


def test_the_levels_of_the_report(run, cli):
    run()
    said = cli("timbl", "-f", "train", "-t", "test", "-mM", "-c0", "+v", "o+b+p+e").out
    for line in "clip                 : 0", "total: nodes = 14 endnodes = 5", "Exact match: b,y,4,B":
        assert line in said
    assert "a     :        0.00        0.00        1.00" in said


def test_a_line_past_the_limit_is_refused(run, cli):
    run()
    Path("test").write_text(TEST + "a" * 1_000_001)
    assert "test, line 4: this line is longer" in cli("timbl", "-f", "train", "-t", "test", code=2).err


def test_help_imports_no_numpy():
    script = "import sys; from biasengine.cli.main import run\n"
    script += "run(['timbl', '--help']); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "+v LEVELS" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("flags", "cases"),
    [
        ("", ["p,a,X", "q,b,Y", "p,b,c,X", "q,a,Y"]),
        ("-F Columns", ["p a X", "q b Y", "p b c X", "q a Y"]),
        ("-F Tabbed", ["p\ta\tX", "q\tb\tY", "p\tb\tc\tX", "q\ta\tY"]),
        ("-l 1", ["paX", "qbY", "pbcX", "qaY"]),
    ],
)
@pytest.mark.parametrize("numbers", ["-s", "--occurrences=both"])
def test_lines_that_do_not_fit_are_skipped_where_cases_end_in_numbers(run, caplog, flags, cases, numbers):
    clean = "{0} 1\n{1} 2\n{3} 3\n".format(*cases)
    text = "{} 1\n{} 2.\n! a remark\n{} 1\n{} 3\n".format(*cases)
    expected = run(f"{numbers} {flags} +vdb", clean, clean)
    assert len(expected.splitlines()) == 3
    assert run(f"{numbers} {flags} +vdb", text, text) == expected
    assert all(
        f"{file}, line {line}: skipped" in caplog.text for file in ("train", "test") for line in (3, 4)
    )


@pytest.mark.parametrize(
    ("saving", "reading", "file"),
    [
        ("-W kept", "-f train -w kept", "kept"),
        ("-W kept", "-f train -w kept:1", "kept"),
        ("-mM -U kept", "-f train -mM -u kept", "kept"),
        ("-mM --matrixout=kept", "-f train --matrixin=kept", "kept"),
        ("-I kept", "-i kept", "kept"),
        ("-a1 -I kept", "-a1 -i kept", "kept.wgt"),
    ],
)
def test_no_file_that_a_run_reads_is_overwritten(run, cli, saving, reading, file):
    run(saving)
    before = Path(file).read_bytes()
    assert "overwritten" in cli("timbl", *reading.split(), "-t", "test", "-o", file, code=2).err
    assert Path(file).read_bytes() == before
