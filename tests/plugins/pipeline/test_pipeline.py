"""The pipeline, through the commands and Python. Downloads go to a server of the test's own."""

import dataclasses
import functools
import hashlib
import http.server
import json
import threading
from html.parser import HTMLParser
from pathlib import Path

import pytest

from biasengine import InputError, Model, annotate, fit_pipeline
from biasengine.data import datasets
from biasengine_plugins.text.formats import conllu

EXAMPLES = Path(__file__).parents[3] / "examples"
TREEBANKS = EXAMPLES / "sentences.conllu", EXAMPLES / "stories.conllu"
STORY = EXAMPLES / "story.txt"
MARKED = (
    "[Maria]#2 bought [the letter]#1 [that]#1 Omar wrote."
    " [She]#2 opened [it]#1 in(→opened) the garden. It(→none) rained."
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BIASENGINE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("BIASENGINE_MIRROR", "no-address")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def model():
    return fit_pipeline(*TREEBANKS, jobs=1)


@pytest.fixture(scope="module")
def file(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("pipeline") / "text.model")
    return path


def answers(conllu):
    rows = [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]
    return [(row[1], row[3], row[9]) for row in rows]


def test_predict_fills_in_every_answer(cli, file):
    found = answers(cli("predict", file, STORY).out)
    assert ("letter", "NOUN", "SemClass=object") in found
    assert [(form, misc) for form, _, misc in found if "Antecedent" in misc or "Attach" in misc] == [
        ("that", "Antecedent=4"),
        ("She", "Antecedent=1:1"),
        ("it", "Antecedent=1:4"),
        ("in", "Attach=2"),
        ("It", "Antecedent=none"),
    ]


def test_a_conjunction_that_gets_no_antecedent_and_an_empty_it_is_none(model):
    found = annotate("Anna bought a book. It seemed that she lost it.", model=model)
    links = [(link["word"]["text"], link["target"] and link["target"]["text"]) for link in found.links]
    assert links == [("It", None), ("she", "Anna"), ("it", "a book")]


def test_the_tasks_agree_on_the_head_of_a_name(model):
    found = annotate("I met Anna Maria, who won. She smiled.", model=model)
    assert [[mention["text"] for mention in chain] for chain in found.chains] == [
        ["Anna Maria", "who", "She"]
    ]


def test_the_annotation_of_the_input_changes_no_answer(cli, file):
    lines = TREEBANKS[1].read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    bare = [
        row[:2] + ["_"] * 7 + [row[9].rpartition("|")[2] * ("Space" in row[9]) or "_"] if row[1:] else row
        for row in rows
    ]
    Path("bare.conllu").write_text("".join("\t".join(row) + "\n" for row in bare))
    assert (
        cli("predict", file, "bare.conllu", "--json").out == cli("predict", file, TREEBANKS[1], "--json").out
    )


def test_records_say_what_conllu_does(cli, file):
    records = [json.loads(line) for line in cli("predict", file, STORY, "--json", "--proba").out.splitlines()]
    (she,) = [record for record in records if (record["id"], record["task"]) == ("2:1", "pronoun")]
    assert she["prediction"] == max(she["votes"], key=she["votes"].get) == "1:1"
    assert sum(she["proba"].values()) == pytest.approx(1)
    tags = [record["prediction"] for record in records if record["task"] == "pos"]
    assert tags == [upos for _, upos, _ in answers(cli("predict", file, STORY).out)]
    assert "[She]" in cli("explain", file, STORY, "--case", "2:1").out


def test_steps_that_the_treebank_cannot_teach_are_left_out(cli):
    done = cli("fit", "--task", "pipeline", TREEBANKS[0], "-o", "m", "--json", "--jobs", 1)
    assert set(json.loads(done.out)["tasks"]) == {"pos", "semclass", "use", "relpron", "ppattach"}
    assert "left out pronoun" in done.err


def test_the_same_treebanks_give_the_same_file(model):
    assert fit_pipeline(*TREEBANKS, jobs=2).to_bytes() == model.to_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eval", TREEBANKS[0], "--task", "pipeline"], "no cases of its own"),
        (["fit", TREEBANKS[0], "--task", "pipeline", "-e", "r2l", "-o", "m"], "takes no -e"),
        (["fit", STORY, "--task", "pipeline", "-o", "m"], "no answers to learn from"),
        (["fit", EXAMPLES / "plurals.csv", "--task", "pipeline", "-o", "m"], "reads sentences"),
        (["annotate", "absent.txt"], "cannot be read"),
        (["annotate", STORY, "--model", "m", "--train", "t"], "were both given"),
    ],
)
def test_misuse_is_refused(cli, arguments, message):
    assert message in cli(*arguments, code=2).err


def test_another_kind_of_model_is_refused():
    with pytest.raises(InputError, match="needs the task `pipeline`"):
        annotate("Hello.", model=Model("base"))


def test_marked_text(cli, file, model):
    assert cli("annotate", "-", "--model", file, stdin=STORY.read_bytes()).out == MARKED + "\n"
    assert str(annotate(STORY.read_text(), model=model)) == MARKED
    assert cli("annotate", "-", "--model", file).out == ""


def test_offsets_count_the_characters_as_given(model):
    text = "\ufeff  Maria bought the cafe\u0301\r\nthat Omar 😀 painted.\r\n\r\n\tShe   opened it."
    found = annotate(text, model=model)
    places = [*found.words, *found.sentences, *(mention for chain in found.chains for mention in chain)]
    assert found.chains and "cafe\u0301" in [word["text"] for word in found.words]
    assert all(text[place["start"] : place["end"]].split() == place["text"].split() for place in places)


def test_json_has_a_line_for_each_document(cli, file):
    documents = [
        json.loads(line)
        for line in cli("annotate", STORY, TREEBANKS[1], "--model", file, "--json").out.splitlines()
    ]
    assert [one["document"] for one in documents] == [str(STORY), "story1", "story2", "story3", "story4"]
    text = "\n".join(sentence["text"] for sentence in documents[1]["sentences"])
    words = [word for sentence in documents[1]["sentences"] for word in sentence["words"]]
    assert [text[word["start"] : word["end"]] for word in words] == [word["text"] for word in words]


def test_text_stays_text(cli, file):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

    Path("a.txt").write_text('Anna bought a <script>"x"</script>\x1b[2J book. She lost it.')
    assert "\x1b" not in cli("annotate", "a.txt", "--model", file).out
    cli("annotate", "a.txt", "--model", file, "-o", "a.html")
    tags = []
    Page().feed(Path("a.html").read_text("utf-8"))
    assert "script" not in dict(tags)
    leads = {found["href"][1:] for tag, found in tags if tag == "a"}
    assert leads and leads <= {found.get("id") for _, found in tags}
    assert "a.txt" in cli("annotate", "a.txt", "--model", file, "-o", "a.txt", code=2).err


def test_links_and_chains_cross_the_cuts_between_parts(model, monkeypatch):
    text = STORY.read_text() * 2
    whole = annotate(text, model=model).to_json()
    monkeypatch.setattr(conllu, "WORDS_IN_A_DOCUMENT", 8)
    assert annotate(text, model=model).to_json() == whole


def test_the_first_run_downloads_and_fits_and_later_ones_do_neither(cli, cache, monkeypatch):
    for name, path in zip(("ewt", "gum"), TREEBANKS, strict=True):
        parts = {"train": hashlib.sha256(path.read_bytes()).hexdigest()}
        monkeypatch.setitem(
            datasets.DATASETS,
            name,
            dataclasses.replace(datasets.DATASETS[name], file=path.name, parts=parts, index=None),
        )
    refused = cli("annotate", STORY, code=2).err
    assert refused.index("non-commercial") < refused.index("no web address") < refused.index("--train")

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=EXAMPLES)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        first = cli("annotate", STORY, "--mirror", f"http://127.0.0.1:{server.server_port}", "--jobs", 1)
        server.shutdown()
    again = cli("annotate", STORY)
    assert "fitted pronoun" in first.err
    assert (first.out, again.out, again.err) == (MARKED + "\n", MARKED + "\n", "")

    (kept,) = (cache / "models").iterdir()
    kept.write_bytes(kept.read_bytes()[:-1])
    mended = cli("annotate", STORY, "--train", TREEBANKS[0], "--train", TREEBANKS[1], "--jobs", 1)
    assert (mended.out, "fitted again" in mended.err) == (MARKED + "\n", True)


def test_workers_parse_and_answer(cli, file, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from biasengine_plugins.pipeline.task import Pipeline

    alone = [
        cli(*command).out for command in (("annotate", STORY, "--model", file), ("predict", file, STORY))
    ]
    threads, decide = set(), Pipeline._decide
    monkeypatch.setattr(
        Pipeline, "_decide", lambda *a, **k: threads.add(threading.get_ident()) or decide(*a, **k)
    )
    options = {"processes": False, "n_workers": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", protocol="tcp", **options) as cluster:
        flag = "--cluster", cluster.scheduler_address
        assert [
            cli("annotate", STORY, "--model", file, *flag).out,
            cli("predict", file, STORY, *flag).out,
        ] == alone
    assert threads and threading.get_ident() not in threads
