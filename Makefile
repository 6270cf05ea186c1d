# Each target sets up its own environment in .venv.
PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest

.PHONY: demo test lowest check docs editor

demo: .venv/core
	$(BIN)/biasengine demo

test: .venv/dev
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

# The tests, with each dependency at the lower bound that pyproject.toml gives. TESTS=… names some of them.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/python -m uv pip compile --quiet --resolution lowest-direct --extra all pyproject.toml -o $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python -m uv pip install --quiet --constraint $(LOWEST)/bounds.txt --editable ".[dev]"
	$(LOWEST)/bin/python -m pytest -q $(TESTS)

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# Writes the generated pages again, and builds the site into site/.
docs: .venv/dev
	$(BIN)/biasengine plugins --markdown > docs/biases.md
	$(BIN)/python tools/api_reference.py
	$(BIN)/mkdocs build --strict --quiet

# Bundles CodeMirror for the explorer again. Only this needs Node.
editor:
	cd tools/editor && npm install --no-package-lock --silent && npx esbuild parts.js --bundle --minify --format=esm \
		--banner:js="/* CodeMirror, bundled by make editor. $$(cat node_modules/@codemirror/view/LICENSE) */" \
		--outfile=../../biasengine/explorer/page/codemirror.min.js

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch .venv/core $@
