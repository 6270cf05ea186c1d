# Each target sets up its own environment in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check docs

demo: .venv/core
	$(BIN)/biasengine demo

test: .venv/dev
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

docs: .venv/core
	$(BIN)/biasengine plugins --markdown > docs/biases.md

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch .venv/core $@
