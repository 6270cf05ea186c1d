"""The files that R stores."""

from pathlib import Path

import pandas as pd
import pytest

from biasengine import read_cases

rdata = pytest.importorskip("rdata")

FRAME = pd.DataFrame(
    {
        "verb": pd.Categorical(["gå", None]),
        "n": pd.array([None, 2], "Int32"),
        "rt": [0.1 + 0.2, float("nan")],
        "regular": pd.array([True, None], "boolean"),
        "past": pd.array(["gick", "NA"], "string[python]"),
    },
    index=pd.Index(["first", "second"], dtype=object),
)
MEANT = [("first", {"verb": "gå", "rt": "0.3", "regular": "TRUE"}, "gick"), ("second", {"n": "2"}, "NA")]


def found(path, **options):
    return [(case.id, case.features, case.class_) for case in read_cases(path, **options)]


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_a_data_frame_is_a_table(cli, compression):
    rdata.write_rds("verbs.rds", FRAME, compression=compression)
    rdata.write_rda("verbs.RData", {"seed": 1, "verbs": FRAME}, compression=compression)
    assert found("verbs.rds") == found("verbs.RData") == MEANT


def test_one_of_several_frames_is_named_and_answered_as_csv(cli):
    rdata.write_rda("all.rda", {"other": FRAME[["n", "past"]], "study": {"verbs": FRAME}})
    assert "study$verbs" in cli("fit", "all.rda", "-o", "model", code=2).err
    cli("fit", "all.rda", "--sheet", "study$verbs", "-e", "base", "-o", "model")
    assert cli("predict", "model", "all.rda").out.splitlines()[1] == "first,gå,,0.3,TRUE,gick,gick"


def test_dates_and_times(cli):
    def vector(name, number, **attributes):
        return f"782\n1\n{number}\n" + pairs({"class": words(name), **attributes})

    def words(*texts):
        return f"16\n{len(texts)}\n" + "".join(f"262153\n{len(text)}\n{text}\n" for text in texts)

    def pairs(attributes):
        return "".join(f"1026\n1\n262153\n{len(k)}\n{k}\n{v}" for k, v in attributes.items()) + "254\n"

    columns = vector("Date", 19754) + vector("POSIXct", 19754 * 86400 + 60, tzone=words("UTC"))
    attributes = {
        "names": words("day", "at"),
        "class": words("tbl_df", "data.frame"),
        "row.names": "13\n2\nNA\n-1\n",
    }
    Path("t.rds").write_text("A\n2\n262915\n131840\n787\n2\n" + columns + pairs(attributes))
    assert found("t.rds") == [("", {"day": "2024-02-01"}, "2024-02-01 00:01:00")]


def test_what_is_no_data_frame_is_refused(cli):
    rdata.write_rds("number.rds", 1)
    assert "holds no data frame" in cli("eval", "number.rds", code=2).err
    Path("cut.rds").write_bytes(Path("number.rds").read_bytes()[:20])
    assert "cannot be read as R's data" in cli("eval", "cut.rds", code=2).err
