PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable

.PHONY: run serve test test-fleet test-live lint lint-workflows bench bench-fleet soak fuzz train modular

run: .venv/.serving
	@$(BIN)/python -m api.demo

serve: .venv/.serving
	$(BIN)/tapwise serve $(or $(ARGS),--device demo)

test: .venv/.developing
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# The fleet's tests and benchmark need the `temporal` command on the PATH.
test-fleet: .venv/.fleet
	$(BIN)/pytest tests/agent/fleet

test-live: .venv/.serving
	@$(BIN)/python -m benchmarks.live --device '$(DEVICE)' $(ARGS)

# It needs the `actionlint` command on the PATH.
lint-workflows:
	actionlint .github/workflows/*.yml

lint: .venv/.fleet
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.developing
	$(BIN)/python -m benchmarks $(ARGS)

bench-fleet: .venv/.fleet
	$(BIN)/python -m benchmarks.fleet $(ARGS)

soak: .venv/.developing
	$(BIN)/python -m benchmarks.soak --runs 2000
	$(BIN)/python -m benchmarks.crashes --kills 100

fuzz: .venv/.serving
	$(INSTALL) '.[fuzz]'
	$(BIN)/python -m benchmarks.fuzz $(ARGS)

# Faker draws from sets, whose order would change from one process to the next.
train: .venv/.developing
	$(if $(filter risk,$(STAGES)),$(INSTALL) '.[train-risk]')
	PYTHONHASHSEED=0 $(BIN)/python -m models.training all '$(DATA)' $(STAGES) $(ARGS)

modular: .venv/.developing
	$(BIN)/python -m benchmarks.modular $(DATA) build/modular $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.developing: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.serving

.venv/.fleet: .venv/.developing
	$(INSTALL) '.[fleet]'
	@touch $@
