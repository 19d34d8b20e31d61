PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-quick lint pins

run: .venv/installed
	$(BIN)/occ

test: .venv/installed-dev
	$(BIN)/pytest

# Leaves out the browsers, the servers and the simulations.
test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 -m "not slow" --ignore tests/browser --ignore tests/hosting

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites requirements.txt from the dependencies in pyproject.toml.
pins:
	set -e; env=$$(mktemp -d); $(PYTHON) -m venv $$env; $$env/bin/pip install --quiet .; \
	$$env/bin/pip freeze --exclude occ-workbench | $(PYTHON) .ci/pins.py > requirements.txt; rm -r $$env

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@echo "Compiling the numerical kernels. This happens once and takes about a minute."
	$(BIN)/python -m occ_core.searching.warmup
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[dev]"
	touch $@
