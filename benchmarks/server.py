"""The server on a table of 200,000 cases: its speed with eight clients, and what survives being killed.

usage: python benchmarks/server.py FOLDER [KILLS]

FOLDER holds corpora/ewt/*.conllu and windows.py, which writes the table `narrow` from them. The peer is
GET /health, which costs what the HTTP stack alone does.
"""

import contextlib
import http.client
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import BIASENGINE

from biasengine import Model, read_cases

CLIENTS, REQUESTS = 8, 250


@contextlib.contextmanager
def serving(model):
    command = [*BIASENGINE, "serve", str(model), "--port", "0", "--json", "--writable", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield int(json.loads(process.stdout.readline())["url"].rpartition(":")[2]), process
        finally:
            process.kill()


def ask(link, path, body):
    link.request(
        "POST" if body else "GET", path, body and json.dumps(body), {"Content-Type": "application/json"}
    )
    response = link.getresponse()
    answer = json.loads(response.read())
    if response.status != 200:
        raise SystemExit(f"{path}: {answer}")
    return answer


def load(port, path, bodies):
    """Requests a second, and the latencies in milliseconds."""

    def client(own):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link:
            times = [time.perf_counter()]
            for body in own:
                ask(link, path, body)
                times.append(time.perf_counter())
        return [1000 * (end - start) for start, end in itertools.pairwise(times)]

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        latencies = list(itertools.chain(*pool.map(client, (bodies[n::CLIENTS] for n in range(CLIENTS)))))
    return len(bodies) / (time.perf_counter() - start), latencies


def speed(model, rows):
    count = CLIENTS * REQUESTS
    jobs = {
        "GET /health": ("/health", [None] * count),
        "POST /predict, 1 case": ("/predict", [[row] for row in rows[:count]]),
        "POST /predict, 100 cases": ("/predict", [rows[n : n + 100] for n in range(0, 20_000, 100)]),
        "POST /cases, 1 case": ("/cases", [[row] for row in rows[:count]]),
    }
    with serving(model) as (port, _):
        load(port, "/predict", [rows[:1000]] * CLIENTS)
        rates = {}
        for name, (path, bodies) in jobs.items():
            rates[name], latencies = load(port, path, bodies)
            median, high = statistics.median(latencies), statistics.quantiles(latencies, n=100)[-1]
            share = rates[name] / rates["GET /health"]
            rate = f"{rates[name]:6.0f} a second ({share:.2f} of /health)"
            print(f"{name:26}{rate}; median {median:.1f} ms, 99% {high:.0f} ms")


def kills(model, rows, count):
    chance, acknowledged, serial = random.Random(1), {}, itertools.count()

    def client(port):
        with (
            contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link,
            contextlib.suppress(OSError, http.client.HTTPException, json.JSONDecodeError),
        ):
            for row in rows[:1000]:
                mark = f"added-{next(serial)}"
                acknowledged[mark] = ask(link, "/cases", [{**row, "f1": mark}])["ids"][0]

    for _ in range(count):
        with serving(model) as (port, process), ThreadPoolExecutor(CLIENTS) as pool:
            before, deadline = len(acknowledged), time.monotonic() + 30
            running = [pool.submit(client, port) for _ in range(CLIENTS)]
            while len(acknowledged) == before and time.monotonic() < deadline:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.4))
            process.kill()
        for done in running:
            done.result()
    cases = Model.load(model).cases
    stored = dict(zip(cases.batch.column("f1"), cases.ids(), strict=True))
    lost = sum(stored.get(mark) != name for mark, name in acknowledged.items())
    print(f"killed {count} times: {len(acknowledged):,} additions acknowledged, {lost} lost")
    return lost


def main(shared, count, scratch):
    ewt = [shared / "corpora" / "ewt" / f"en_ewt-ud-{part}.conllu" for part in ("train", "test")]
    subprocess.run([sys.executable, shared / "windows.py", "narrow", *ewt, scratch / "narrow"], check=True)
    training = read_cases(scratch / "narrow.train")
    Model("gain_ratio").fit(training).save(scratch / "model")
    test = read_cases(scratch / "narrow.test", like=training)
    rows = [{**case.features, training.class_name: case.class_} for case in test]
    speed(scratch / "model", rows)
    return bool(kills(scratch / "model", rows, count))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 50, Path(folder)))
