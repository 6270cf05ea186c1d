import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from biasengine import Model, read_cases

sys.path.append(str(Path(__file__).parents[3] / "benchmarks"))
import timbl_comparison
import timbl_fuzz

TRAIN = "a,x,1,A\na,y,2,B\nb,x,3,A\nb,y,4,B\nb,y,4,A\nc,z,5,C\na,x,1,A\nc,x,2,B\nc,y,1,C\n"
TEST = "a,x,1,A\nb,y,4,B\nq,z,7,D\nc,x,4,A\nc,z,1,C\na,z,2,B\n"
TREE = """# Status: pruned
# Permutation: < 3, 1, 2 >
# Numeric: .
# Bin_Size: 20
# Version 4
#
(A { A 4, B 3, C 2 }[1 (A [c  (C )
]
)
,2 (B )
,5 (C )
]
)
"""
ALGORITHMS = ["-a0", "-a1 +D", "-a2 -q1", "-a3 -b3", "-a4"]
needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="TiMBL is not installed")


@pytest.fixture
def timbl(cli):
    Path("train").write_text(TRAIN)
    Path("test").write_text(TEST)
    return lambda flags, code=0: cli("timbl", *flags.split(), code=code)


def answers(name):
    return [line.rpartition(",")[2] for line in Path(name).read_text().splitlines()]


def test_the_file_without_timbl_at_hand(timbl):
    timbl("-f train -a1 -H -I base")
    assert Path("base").read_text() == TREE
    timbl("-i base -a1 -t test -o out")
    assert answers("out") == ["A", "A", "A", "A", "C", "B"]


@needs_timbl
@pytest.mark.parametrize("hashing", ["+H", "-H"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_program_tests_from_the_others_base(timbl, algorithm, hashing):
    def theirs(flags):
        subprocess.run(["timbl", *flags.split()], check=True, capture_output=True)

    timbl(f"-f train -I ours {algorithm} {hashing}")
    theirs(f"-f train -t test -I theirs {algorithm} {hashing}")
    timbl(f"-i theirs -t test -o ours.out {algorithm} +v db+di")
    theirs(f"-i ours -t test -o theirs.out {algorithm} +v db+di")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()
    assert Path("ours.out").read_bytes() == Path("theirs.out").read_bytes()


@needs_timbl
@pytest.mark.parametrize("seed", [181, 283, 565, 1516, 1909, 1922, 2615, 2746])
def test_rare_combinations_of_flags_write_timbls_files(seed):
    assert timbl_comparison.verdict(seed) == timbl_comparison.SAME


@pytest.mark.parametrize("hashed", ["+H", "-H"])
def test_the_compiled_scanner_reads_what_python_reads(timbl, monkeypatch, hashed):
    timbl(f"-f train -I base {hashed}")
    timbl("-i base -I plain")
    monkeypatch.setattr("biasengine_plugins.timbl.bases.scanner._WORTH_COMPILING", 0)
    timbl("-i base -I compiled")
    assert Path("compiled").read_bytes() == Path("plain").read_bytes()


@needs_timbl
def test_generated_command_lines_write_timbls_files():
    verdicts = [timbl_comparison.verdict(seed) for seed in range(40)]
    known = timbl_comparison.SAME, timbl_comparison.REFUSED, timbl_comparison.GARBLED, *timbl_comparison.KNOWN
    assert set(verdicts) <= set(known)
    assert verdicts.count(timbl_comparison.SAME) >= 27


@pytest.mark.parametrize("flags", ["-a0", "-a1", "-a1 +D -H"])
def test_an_old_model_becomes_a_new_one(timbl, cli, flags):
    timbl(f"-f train -t test -o out -I old.ibase {flags}")
    tree = "uniform -> igtree(ties=timbl, order=[f3, f1, f2])"
    said = cli(
        "fit", "old.ibase", "-e", "gain_ratio -> knn(ties=timbl)" if flags == "-a0" else tree, "-o", "new"
    )
    assert (tree in said.err) == (flags != "-a0")
    assert Model.load("new").predict(read_cases("test", format="c45")).predictions.tolist() == answers("out")


def test_cases_can_be_added_to_a_base_in_place(timbl):
    timbl("-f train -I base")
    timbl("-i base -f test -I base")
    timbl("-i base -t test -o out")
    assert answers("out") == ["A", "B", "D", "A", "C", "B"]


@pytest.mark.parametrize("line_end", [b"\r\n", b" \n"])
def test_a_base_as_an_editor_saves_it(timbl, line_end):
    timbl("-f train -I base -t test -o clean +v db+di")
    Path("base").write_bytes(b"\xef\xbb\xbf" + Path("base").read_bytes().replace(b"\n", line_end))
    timbl("-i base -t test -o out +v db+di")
    assert Path("out").read_text() == Path("clean").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRAIN, "line 1: this is no instance base"),
        (TREE.replace("Version 4", "Version 3"), "line 5: the header's `Version` cannot be read"),
        (TREE.replace("3, 1, 2", "3, 1, 1"), "line 2: the permutation does not name each feature once"),
        (TREE.replace("3, 1, 2", ", ".join(map(str, range(1, 20_002)))), "line 2: 20,001 features are more"),
        (TREE[:-4], "line 11: the tree does not end"),
        (TREE + ",7 (A )\n", "line 14: the brackets do not match"),
        (TREE.replace(",5", ",2"), "line 11: this value comes twice"),
        (TREE.replace("B 3", "A 3"), "line 7: a class here is unknown, or is not counted once"),
        (TREE.replace(",2 (B )", ",2 B )"), "line 10: this is no node"),
        (TREE.replace("(C )", "(C " + "[x (A " * 100_000, 1), "line 7: this node lies deeper than the 3"),
        (TREE.replace("pruned", "complete"), "line 7: this case is not complete"),
    ],
    ids=lambda text: text[:60] * text.startswith("line"),
)
def test_a_damaged_base_is_refused_with_its_place(timbl, text, message):
    Path("base").write_text(text)
    assert f"base, {message}" in timbl("-i base -a1 -t test", code=2).err


def test_a_base_past_the_limit_is_refused(timbl, monkeypatch):
    monkeypatch.setattr("biasengine_plugins.timbl.bases.reader.LARGEST_FILE", 100)
    Path("base").write_text(TREE)
    assert "larger than the limit" in timbl("-i base -a1 -t test", code=2).err


def test_fuzzed_bases_are_answered_or_refused(cli):
    assert timbl_fuzz.fuzz(80).keys() == {"answered", "refused"}


@needs_timbl
@pytest.mark.parametrize("flags", ["-a0", "-a0 +D", "-a1", "-a4", "-I base", "+D -I base"])
def test_the_xml_is_timbls(timbl, flags):
    subprocess.run(["timbl", "-f", "train", "-X", "theirs", *flags.split()], capture_output=True)
    timbl(f"-f train -X ours {flags}")
    assert Path("ours").read_text() == Path("theirs").read_text()


def test_identical_cases_have_plain_votes_under_tribl2(timbl):
    timbl("-f train -t test -a4 -k3 -dID +v db -o out")
    assert Path("out").read_text().splitlines()[0] == "a,x,1,A,A { A 2.00000 }"
