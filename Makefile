PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: run serve test lint bench soak fuzz train

run: .venv/.serving
	@$(BIN)/python -m api.demo

serve: .venv/.serving
	$(BIN)/tapwise serve $(or $(ARGS),--device demo)

test: .venv/.developing
	$(BIN)/pytest

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.developing
	$(BIN)/python -m benchmarks $(ARGS)

soak: .venv/.developing
	$(BIN)/python -m benchmarks.soak --runs 2000
	$(BIN)/python -m benchmarks.crashes --kills 100

fuzz: .venv/.serving
	$(INSTALL) '.[fuzz]'
	$(BIN)/python -m benchmarks.fuzz $(ARGS)

train: .venv/.developing
	$(BIN)/python -m models.training all $(DATA) $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.developing: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.serving
