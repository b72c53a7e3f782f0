PYTHON ?= $(shell command -v python3.15 || echo python3)
BIN := .venv/bin

.PHONY: run test check bench

run: .venv/app
	$(BIN)/mixcore app

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ARCHIVE is a folder of football-data.co.uk seasons, and ONLY a list of sections. See docs/figures.md.
bench: .venv/bench
	$(BIN)/python -m benchmarks $(if $(ARCHIVE),--archive $(ARCHIVE)) $(ONLY)

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/app
	$(BIN)/pip install --quiet --group dev
	touch $@

.venv/bench: .venv/dev
	$(BIN)/pip install --quiet --group bench
	touch $@
