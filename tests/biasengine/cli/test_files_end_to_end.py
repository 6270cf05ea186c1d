"""Files, through the commands."""

import gzip
import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

TABLE = "word,size,tag\ncan,1.5,AUX\nrun,2,VERB\n"
CASES = [
    {"features": {"word": "can", "size": "1.5"}, "class": "AUX"},
    {"features": {"word": "run", "size": "2"}, "class": "VERB"},
]


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize("suffix", ["yaml", "jsonl", "csv", "tsv", "xlsx", "arff", "data", "txt"])
def test_converting_fitting_and_predicting(cli, suffix, packed):
    name, names = f"t.{suffix}{packed}", ["--names", "word,size"] * (suffix in ("data", "txt"))
    cli("cases", "-", "--format", "csv", "-o", name, stdin=TABLE)
    assert records(cli("cases", name, *names, "-o", "-", "--to", "jsonl")) == CASES
    cli("fit", name, *names, "-o", "model")
    assert cli("predict", "model", name).out.count("VERB") >= 2
    Path("new.csv").write_text("SIZE;Word\n2;run\n1,5;may\n")
    assert [found["prediction"] for found in records(cli("predict", "model", "new.csv", "--json"))] == [
        "VERB",
        "AUX",
    ]


@pytest.mark.parametrize("name", ["yaml", "jsonl", "csv", "tsv", "xlsx", "arff", "c45", "columns"])
def test_a_format_can_be_named_where_the_ending_does_not_tell(cli, name):
    cli("cases", "-", "--format", "csv", "-o", "train", "--to", name, stdin=TABLE)
    outcome = cli("eval", "train", "--test", "train", "--format", name, "--json")
    assert json.loads(outcome.out)["results"][0]["correct"] == 2


def test_the_first_column_after_a_byte_order_mark_can_be_named(cli):
    Path("t.csv.gz").write_bytes(gzip.compress(TABLE.encode("utf-8-sig")))
    first, _ = json.loads(cli("apply", "t.csv.gz", "-e", "keep(word)", "--json").out)
    assert first["weights"] == {"word": 1, "size": 0}


def test_another_encoding_is_named_and_not_guessed(cli):
    Path("t.csv").write_bytes(TABLE.replace("run", "größe").encode("cp1252"))
    error = cli("fit", "t.csv", "-o", "model", code=2).err
    assert "t.csv, line 3" in error
    assert "--encoding" in error
    assert "größe" in cli("cases", "t.csv", "--encoding", "cp1252", "-o", "-").out


def test_a_second_table_is_matched_to_the_first(cli):
    Path("a.csv").write_text("word,size,tag\ncan,1.5,AUX\n")
    Path("b.tsv").write_text("Tag\tSize\tWord\nVERB\t2\trun\n")
    assert records(cli("cases", "a.csv", "b.tsv", "-o", "-", "--to", "jsonl")) == CASES


def test_a_table_comes_back_with_a_share_for_each_class(cli):
    Path("t.csv").write_text(TABLE)
    cli("fit", "t.csv", "-o", "model")
    out = cli("predict", "model", "-", "--format", "csv", "--proba", stdin="word,size\ncan,2\nrun,2\n").out
    header, tied, sure = out.splitlines()
    assert (header, sure) == ("word,size,prediction,p(AUX),p(VERB)", "run,2,VERB,0,1")
    assert tied.endswith(",0.5,0.5")


def test_an_adapted_class_gets_its_share(cli):
    Path("old.jsonl").write_text('{"constituents": {"s": "human", "s-np1": "name"}, "class": "s-np1"}')
    Path("new.jsonl").write_text(
        '{"constituents": {"s": "human", "s-pp1": "name"}}\n{"constituents": {"s": "human"}}'
    )
    cli("fit", "old.jsonl", "-o", "model")
    found = records(cli("predict", "model", "new.jsonl", "--proba"))
    assert [{key: case[key] for key in case if key.startswith("p(")} for case in found] == [
        {"p(s-pp1)": 1},
        {"p(s)": 1},
    ]


def test_a_full_disk_leaves_the_old_output(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE + "x,1,Y\n" * 1000)
    (tmp_path / "out.yaml").write_text("old")
    done = subprocess.run(
        [
            sys.executable,
            "-Bc",
            "from biasengine.cli.main import main; main()",
            "cases",
            "t.csv",
            "-o",
            "out.yaml",
        ],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, (tmp_path / "out.yaml").read_text()) == (2, "old")
    assert "out.yaml: cannot be written" in done.stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_a_plugin_file_is_an_input_too(cli, examples):
    source = "from biasengine.plugin import hookimpl\n@hookimpl\ndef biasengine_metrics(): return []\n"
    (examples / "mine.py").write_text(source)
    for command in ("fit", "cases"):
        cli(command, "plurals.csv", "--plugin", "mine.py", "-o", "mine.py", code=2)
    assert (examples / "mine.py").read_text() == source


def test_a_reference_to_a_cell_is_guarded(cli, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c\n-A1,+B2,-ing\n")
    assert cli("cases", "a.csv", "-o", "-", "--to", "csv").out == "a,b,c\n'-A1,'+B2,-ing\n"


def test_a_converted_file_sends_no_escape_to_a_terminal(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    (tmp_path / "a.csv").write_text("a,c\n\x1b[31mr,X\n")
    shown = pexpect.run(f"{sys.executable} -m biasengine cases a.csv -o - --to csv", cwd=tmp_path)
    assert b"\\x1b[31mr,X" in shown and b"\x1b[31m" not in shown
