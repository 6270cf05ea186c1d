"""The answers of every benchmark's plans, against those that are recorded in answers.json.

    python benchmarks/answers.py SHARED [PREFIX…] [--record]

SHARED holds corpora/, score.py and windows.py. A PREFIX chooses the jobs whose names begin with it. Each
line gives a plan's figure, whether its answers are the recorded ones, and the job's processor time as a
share of the recorded time, which means something only on the machine that recorded it. It exits with 1
if any answers differ. A change that is meant to change answers records them again.
"""

import argparse
import functools
import hashlib
import json
import logging
import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import subprocess
import tempfile

import feature_selection
import ladder
import peers
import pipeline
import ranking
import search_grid
import tagging
import wugs
from sklearn import datasets

from biasengine import evaluate, evaluate_ratings, fit_pipeline, read_cases, search, search_ratings

RECORD = Path(__file__).with_suffix(".json")

INFLECTION_PLANS = ["base", "r2l", "r2l | recency", "r2l | recency | memory(5)", "recommended"]


def digest(answers):
    return hashlib.sha256("\n".join(map(str, answers)).encode()).hexdigest()[:12]


def scored(cases, plans, **how):
    """For each plan, its first score and a digest of its answers."""
    found = evaluate(cases, *plans, jobs=1, **how).results
    return {
        name: (next(iter(result.scores.values())), digest(result.answers.predictions))
        for name, result in zip(plans, found, strict=True)
    }


def on_test(corpora, task, training, test, plans=("recommended",)):
    cases = read_cases(*(corpora / name for name in training), task=task)
    return scored(cases, plans, test=read_cases(*(corpora / name for name in test), like=cases))


def who(corpora):
    files = sorted(file for name in ("ewt", "gum") for file in (corpora / name).glob("*.conllu"))
    cases = read_cases(*files, task="relpron", words="who")
    found = search(cases, search_grid.GRID, jobs=1)
    return scored(cases, ladder.LADDER) | {"search": (found.nested_accuracy, digest([found.best]))}


def features(corpora, task, corpus, chosen):
    cases = feature_selection.sample(read_cases(corpora / corpus, task=task), 120, 0)[0]
    return scored(cases, [f"{stage} -> {feature_selection.LEARNER}" for stage in ("base", chosen, "tree")])


def ratings(corpora, language):
    verbs = read_cases(corpora / f"wugs/{language}-verbs.tsv", task="inflect", segments="spaces")
    items, plans = corpora / f"wugs/{language}-wugs.tsv", [*(p + wugs.VOTE for p in wugs.LADDER), "wug"]
    results = evaluate_ratings(verbs, items, *plans, jobs=1).to_json()["results"]
    found = {plan: (row["pearson"], "") for plan, row in zip(plans, results, strict=True)}
    if language == "english":
        fitted = search_ratings(
            verbs, items, "r2l | decay({0.1..2.0}) -> gcm(sensitivity={1.0..20.0})", jobs=1
        )
        found["search"] = 0, digest([fitted.best])
    return found


def datives(corpora):
    options = {"class_": "RealizationOfRecipient", "ignore": "Speaker", "group": "Verb"}
    return scored(read_cases(corpora / "tables/dative.csv", **options), ["auto", "base -> logistic", "base"])


def measurements(corpora, name):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    cases = read_cases(table, regress=name == "diabetes")
    return scored(cases, ["auto", "uniform -> knn(k=5, metric=euclidean)"], folds=5)


def windows(corpora, name):
    files = [corpora / pipeline.EWT(part) for part in ("train", "test")]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, corpora.parent / "windows.py", name, *files, f"{folder}/t"], check=True
        )
        cases = read_cases(f"{folder}/t.train", format="columns")
        return scored(cases, [*peers.EXPRESSIONS.values()], test=read_cases(f"{folder}/t.test", like=cases))


def text(corpora):
    with tempfile.TemporaryDirectory() as folder:
        model = fit_pipeline(*(corpora / name for name in pipeline.TRAINING), jobs=1)
        model.save(Path(folder, "model"))
        return pipeline.scores(corpora.parent, Path(folder, "model"), Path(folder))


def jobs(corpora):
    job = lambda function, *arguments: functools.partial(function, corpora, *arguments)  # noqa: E731
    yield "who", job(who)
    for task, (training, test) in ranking.FILES.items():
        yield f"linking {task}", job(on_test, task, training, test)
    for task, training, test in (
        ("pos", pipeline.EWT("train"), pipeline.EWT("test")),
        ("semclass", pipeline.GUM("train"), pipeline.GUM("dev")),
        ("sequence", "entities/esp.train", "entities/esp.testb"),
    ):
        yield (
            f"tagging {task}",
            job(on_test, task, [training], [test], ["recommended", tagging.MEMORY_ALONE[task]]),
        )
    for name, experiment in feature_selection.EXPERIMENTS.items():
        yield f"features {name}", job(features, *experiment)
    for size in "low", "medium":
        for dev in sorted(corpora.glob("inflection/*-dev")):
            training = dev.with_name(dev.name.replace("dev", f"train-{size}"))
            yield (
                f"inflection {size} {dev.name[:-4]}",
                job(on_test, "inflect", [training], [dev], INFLECTION_PLANS),
            )
    for language in "english", "german":
        yield f"ratings {language}", job(ratings, language)
    yield "auto datives", job(datives)
    for name in "breast_cancer", "wine", "iris", "diabetes":
        yield f"auto {name}", job(measurements, name)
    for name in "narrow", "wide":
        yield f"windows {name}", job(windows, name)
    yield "pipeline", job(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("prefixes", nargs="*", default=[""])
    parser.add_argument("--record", action="store_true")
    arguments, differing = parser.parse_args(), 0
    logging.disable()
    for name, job in jobs(arguments.shared.resolve() / "corpora"):
        if not name.startswith(tuple(arguments.prefixes)):
            continue
        began = time.process_time()
        plans = {plan: [round(float(figure), 4), answers] for plan, (figure, answers) in job().items()}
        found = {"seconds": round(time.process_time() - began, 1), "plans": plans}
        recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        if arguments.record:
            RECORD.write_text(json.dumps(recorded := recorded | {name: found}, indent=1) + "\n")
        share = found["seconds"] / recorded[name]["seconds"]
        print(f"{name}: {found['seconds']} s, {share:.2f} of the recorded")
        for plan, now in plans.items():
            before = recorded[name]["plans"].get(plan)
            differing += now != before
            print(
                f"  {now[0]:.4f} {'same' if now == before else f'DIFFERS from {before}'}  {plan[:70]}",
                flush=True,
            )
    sys.exit(differing > 0)


if __name__ == "__main__":
    main()
