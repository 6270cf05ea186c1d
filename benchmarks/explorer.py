"""How soon the explorer shows the new score after a slider has moved, measured in the browser.

usage: python benchmarks/explorer.py FOLDER

FOLDER holds corpora/tables/dative.csv, corpora/ewt/*.conllu and windows.py, which writes a table of 200,000
cases from those. Every value of a slider is new, so no score is remembered. The peer is `biasengine eval`
with the same plan.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import chromium, exploring, settle
from measure import BIASENGINE

VERBS = Path(__file__).parent.parent / "biasengine" / "cli" / "verbs.tsv"
MOVE = """async (value) => {
  const slider = document.querySelector("#sliders input"), began = performance.now();
  const scored = new Promise((done) => addEventListener("scored", done, { once: true }));
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
  await scored;
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def seconds_of(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def measure(browser, name, arguments, values):
    command = [*BIASENGINE, "eval", *map(str, arguments)]
    peer = seconds_of(lambda: subprocess.run(command, check=True, capture_output=True))
    with exploring(*arguments) as (address, _):
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(address)
        settle(page)
        first, case, whole = [], [], []
        for value in values:
            began = time.perf_counter()
            first.append(page.evaluate(MOVE, value))
            page.wait_for_selector("#case[aria-busy=false]")
            case.append(time.perf_counter() - began)
            settle(page)
            whole.append(time.perf_counter() - began)
    print(
        f"{name}: first score {statistics.median(first):.0f} ms (at most {max(first):.0f}), "
        f"case {statistics.median(case):.2f} s, all done {statistics.median(whole):.2f} s; eval {peer:.2f} s"
    )


def main(shared, scratch):
    ewt = [shared / "corpora" / "ewt" / f"en_ewt-ud-{part}.conllu" for part in ("train", "test")]
    subprocess.run([sys.executable, shared / "windows.py", "narrow", *ewt, scratch / "narrow"], check=True)
    datives = [
        shared / "corpora/tables/dative.csv",
        "--class",
        "RealizationOfRecipient",
        "--ignore",
        "Speaker",
    ]
    with chromium() as browser:
        verbs = [VERBS, "--task", "inflect", "-e", "r2l | recency | memory(1)"]
        measure(browser, "the demo's verbs", verbs, range(2, 12))
        measure(browser, "dative.csv", [*datives, "-e", "gain_ratio -> knn(k=1)"], range(2, 12))
        measure(
            browser, "200,000 cases", [scratch / "narrow.train", "-e", "gain_ratio -> knn(k=1)"], (2, 3, 4)
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
