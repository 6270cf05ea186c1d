"""Pickled estimators and journals that releases wrote. These files are never written again."""

import pickle
import shutil
from pathlib import Path

import pytest

from biasengine import read_cases, search

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
@pytest.mark.parametrize("name", ["classifier-1", "classifier-2", "regressor-2"])
def test_a_pickled_estimator_answers_as_it_did(name):
    estimator, rows, answers = pickle.loads((FIXTURES / "pickles" / f"{name}.pickle").read_bytes())
    assert estimator.predict(rows).tolist() == pytest.approx(answers)
    assert estimator.fit(rows, answers).get_params()["seed"] == 0


@pytest.mark.parametrize("name", ["accuracy-1", "accuracy-2", "brier-2"])
def test_a_search_resumes_from_a_released_journal(name, tmp_path):
    released = FIXTURES / "journals" / f"{name}.jsonl"
    cases, journal = read_cases(ROOT / "examples" / "plurals.csv"), shutil.copy(released, tmp_path)
    how = {"folds": 2, "jobs": 1, "objective": name.partition("-")[0]}
    resumed = search(cases, "{base, gain_ratio}", journal=journal, **how)
    assert resumed.to_json() == search(cases, "{base, gain_ratio}", **how).to_json()
    assert Path(journal).read_bytes().startswith(released.read_bytes())
