import contextlib
import http.client
import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from biasengine import Case, CaseBase, Model, ModelError, read_cases
from biasengine.model import live
from biasengine.model.live import LiveModel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests send signals")
PONY = {"first": "p", "third": "o", "second": "n", "last": "y"}


@contextlib.contextmanager
def serving(model, *flags):
    command = [sys.executable, "-m", "biasengine", "serve", model, "--port", "0", "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            port = int(json.loads(process.stdout.readline())["url"].rpartition(":")[2])

            def ask(method, path, body=None, **headers):
                body = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link:
                    link.request(method, path, body, {"Content-Type": "application/json", **headers})
                    response = link.getresponse()
                    return response.status, json.loads(response.read())

            ask.port = port
            yield ask, process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def fitted(request):
    return Model("gain_ratio").fit(read_cases(request.config.rootpath / "examples" / "plurals.csv"))


@pytest.fixture
def file(fitted, tmp_path):
    fitted.save(tmp_path / "m")
    return tmp_path / "m"


@pytest.fixture(scope="module")
def ask(fitted, tmp_path_factory):
    fitted.save(path := tmp_path_factory.mktemp("served") / "m")
    with serving(path) as (ask, _):
        yield ask


def test_it_answers_as_the_model_does(ask, fitted):
    votes = fitted.classify(Case(features=PONY)).votes
    assert ask("POST", "/predict", [PONY]) == (200, [{"id": "1", "prediction": "ies", "votes": votes}])
    assert ask("POST", "/predict", []) == (200, [])
    assert ask("POST", "/predict?top=1&proba=1", [PONY])[1][0]["top"] == ["ies"]
    assert ask("POST", "/explain", [PONY])[1][0]["rival"] == "s"
    assert ask("GET", "/health") == (
        200,
        {"status": "ok", "expression": "gain_ratio", "cases": 49, "writable": False},
    )


@pytest.mark.parametrize(
    ("request_", "headers", "status", "cause"),
    [
        (("POST", "/predict", b"[{"), {}, 400, "is not JSON"),
        (("POST", "/predict", b"[" * 100_000), {}, 400, "nested"),
        (("POST", "/predict", b"\xff"), {}, 400, "UTF-8"),
        (("POST", "/predict", PONY), {}, 400, "no list"),
        (("POST", "/predict", ["pony"]), {}, 400, "no list"),
        (("POST", "/predict", [1]), {}, 400, "the request"),
        (("POST", "/predict", [{"colour": "red"}]), {}, 400, "colour"),
        (("POST", "/predict", [{}] * 10_001), {}, 400, "limit"),
        (("POST", "/predict", b""), {"Content-Length": "99999999"}, 413, "limit"),
        (("POST", "/predict", [PONY]), {"Content-Type": "text/plain"}, 415, "Content-Type"),
        (("POST", "/predict", [PONY]), {"Host": "other.example"}, 400, "localhost"),
        (("POST", "/predict", [PONY]), {"Origin": "http://other.example"}, 403, "other hosts"),
        (("POST", "/predict?top=0", [PONY]), {}, 400, "`top`"),
        (("POST", "/explain", [PONY] * 101), {}, 413, "at most 100"),
        (("POST", "/cases", [PONY]), {}, 403, "--writable"),
        (("DELETE", "/cases/1"), {}, 403, "--writable"),
        (("GET", "/predict"), {}, 405, "Method"),
        (("GET", "/other"), {}, 404, "Not Found"),
    ],
)
def test_a_bad_request_gets_its_cause(ask, request_, headers, status, cause):
    code, answer = ask(*request_, **headers)
    assert (code, cause in answer["error"]) == (status, True), answer


def test_what_was_acknowledged_survives_a_kill_and_other_writers(cli, file, tmp_path):
    (tmp_path / "token").write_text("sesame\n")
    (tmp_path / "more.csv").write_text("first,third,second,last,plural\nq,q,q,q,other\n")
    key = {"Authorization": "Bearer sesame"}
    with serving(file, "--writable", "--token-file", tmp_path / "token") as (ask, process):
        assert [ask("GET", "/health", **given)[0] for given in ({}, {"Authorization": "Bearer x"}, key)] == [
            401,
            401,
            200,
        ]
        with ThreadPoolExecutor(8) as pool:
            added = pool.map(lambda n: ask("POST", "/cases", [{**PONY, "plural": f"c{n}"}], **key), range(8))
            assert sorted(answer["ids"][0] for _, answer in added) == [str(n) for n in range(50, 58)]
        assert ask("POST", "/cases", [PONY], **key)[0] == 400
        cli("add", file, "more.csv")
        assert ask("POST", "/predict", [dict.fromkeys(PONY, "q")], **key)[1][0]["prediction"] == "other"
        assert [ask("DELETE", "/cases/1", **key)[0] for _ in range(2)] == [200, 404]
        assert ask("POST", "/cases", [{**PONY, "plural": "last"}], **key) == (200, {"ids": ["59"]})
        process.send_signal(signal.SIGKILL)
    assert Model.load(file).cases.ids() == [str(n) for n in range(2, 60)]


def test_another_host_needs_a_token(cli, file):
    assert "--token-file" in cli("serve", file, "--host", "0.0.0.0", code=2).err


def row(class_):
    return CaseBase.of([Case(features=PONY, class_=class_)])


def test_an_unfinished_change_is_passed_over_and_a_damaged_one_refused(file):
    model = LiveModel(file, jobs=1, registry=None)
    model.add(row("a"))
    first = file.stat().st_size
    model.add(row("b"))
    whole = file.read_bytes()
    for size in (first + 1, first + 20, first + 100, len(whole) - 1):
        file.write_bytes(whole[:size])
        assert len(Model.load(file)) == 50
    assert model.add(row("c")) == ["51"]
    assert Model.load(file).cases[50].class_ == "c"
    for damaged in (whole[: first - 5] + b"?????" + whole[first:], whole + b"more"):
        file.write_bytes(damaged)
        with pytest.raises(ModelError, match="altered"):
            Model.load(file)


def test_many_changes_are_folded_into_the_model(file, monkeypatch):
    monkeypatch.setattr(live, "MOST_CHANGES", 3)
    model = LiveModel(file, jobs=1, registry=None)
    for number in range(7):
        model.add(row(f"c{number}"))
    assert file.read_bytes().count(b"biasengine model\n") == 2
    assert list(Model.load(file).cases) == list(model.model.cases)
    assert len(model.model) == 56


def test_a_misspelt_key_is_refused(ask):
    assert ask("POST", "/predict", [{"last": "y"}, {**PONY, "remark": "new"}])[0] == 200
    status, said = ask("POST", "/predict", [PONY, {"first": "p", "lsat": "y"}])
    assert status == 400 and "`lsat`" in said["error"] and "`last`" in said["hint"]


def test_a_tagger_takes_lines_of_tokens(request):
    with serving(request.config.rootpath / "tests/fixtures/models-2/sequence.model") as (ask, _):
        status, records = ask(
            "POST", "/predict", b"Omar\nleft\nNew\nYork\n", **{"Content-Type": "text/plain"}
        )
        assert (status, [record["prediction"] for record in records]) == (
            200,
            ["B-PER", "O", "B-LOC", "I-LOC"],
        )
        assert ask("POST", "/predict", [{"word": "Omar"}])[0] == 400


def test_a_pipeline_reports_the_cases_of_its_steps(request):
    with serving(request.config.rootpath / "tests/fixtures/models-2/pipeline/text.model") as (ask, _):
        health = ask("GET", "/health")[1]
        assert (health["expression"], health["cases"]) == ("recommended", 623)


def test_a_proxy_a_notice_and_a_stalled_upload(file):
    with serving(file, "--writable", "--allow-host", "Models.example") as (ask, process):
        hosts = ("models.example:443", "other.example")
        assert [ask("GET", "/health", Host=host)[0] for host in hosts] == [200, 400]
        assert "remark" in ask("POST", "/predict", [{**PONY, "remark": "new"}])[1][0]["notices"][0]
        assert ask("POST", "/cases", [{"features": {**PONY, "lsat": "y"}, "class": "s"}])[0] == 400
        assert ask("POST", "/cases", [{**PONY, "last": "secret", "plural": "s"}])[1]["ids"] == ["50"]
        assert ask("DELETE", "/cases/50")[0] == 200
        with socket.create_connection(("127.0.0.1", ask.port)) as stalled:
            headers = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
            stalled.sendall(f"POST /cases HTTP/1.1\r\n{headers}\r\n\r\n[".encode())
            ask("GET", "/health")
            process.terminate()
            process.wait(60)
    assert b"secret" not in file.read_bytes()


def test_requests_that_wait_together_are_answered_as_each_is_alone(ask):
    rows = [PONY | {"last": last} for last in ("y", "x", "s", 1.5, None)]
    rows += [dict.fromkeys(PONY), PONY | {"colour": "red"}, {"frist": "p", "last": "y"}, {"last": "x"}]
    bodies = [*([row] for row in rows), rows[:2], b' [ {"first":"p", "first":"p", "last":"y"} ]\n']
    requests = [(f"/predict{query}", body) for query in ("", "?proba=1", "?top=0") for body in bodies]
    alone = [ask("POST", *request) for request in requests]
    assert {status for status, _ in alone} == {200, 400}
    repeats = [number for number in range(len(requests)) for _ in range(4)]
    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(lambda number: ask("POST", *requests[number]), repeats))
    assert together == [alone[number] for number in repeats]
