# Needs only make and Python 3.11 or later. `make PYTHON=python3.12 ...` picks the Python.

RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$python -c '$(RECENT)' 2>/dev/null && echo $$python && break; done)
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
CYCLES ?= 1000000

DEMO := build/demo
# The demo and the benchmarks use a real install, which is compiled; an editable one is not.
BUILT := build/venv
BUILT_BIN := $(BUILT)/$(notdir $(BIN))
SOURCES := pyproject.toml hatch_build.py $(shell find questengine -type f -not -path '*/__pycache__/*')
GAME := $(BUILT_BIN)/questengine --world . --db $(DEMO)/game.sqlite
STEP = @printf '\n$$ questengine %s\n' '$(1)' && $(GAME) $(1)

.PHONY: help demo test test-postgres test-compiled worlds lint bench docs

help:
	@echo 'make demo           play one quest, then a million quest cycles'
	@echo 'make test           run the tests'
	@echo 'make test-postgres  run the store and rules tests again, on a PostgreSQL server of their own'
	@echo 'make test-compiled  run the engine tests again, on the compiled package'
	@echo 'make worlds         check the sample world, and play its scenarios'
	@echo 'make lint           check style, types and the direction of imports'
	@echo 'make bench          run the benchmarks'
	@echo 'make docs           rewrite the pages that are made from the code'

demo: $(BUILT)/.installed
	@rm -rf $(DEMO)
	$(call STEP,player create 1 Ada)
	$(call STEP,click 1 1001)
	$(call STEP,journal 1)
	$(call STEP,call-npc 1 1001 OnEvents)
	$(call STEP,click 1 1001)
	$(call STEP,player show 1)
	@rm -rf $(DEMO)
	@printf '\n$$ questengine stress --cycles $(CYCLES)\n'
	@$(BUILT_BIN)/questengine --world . stress --cycles $(CYCLES)

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest

test-postgres: $(VENV)/.installed-dev
	$(BIN)/python -m pytest --database postgres tests/store tests/rules

test-compiled: $(BUILT)/.installed
	$(BUILT_BIN)/python -m pip install --quiet --disable-pip-version-check hypothesis pytest
	$(BUILT_BIN)/python -P -c 'from questengine.engine import runner; assert not runner.__file__.endswith(".py")'
	$(BUILT_BIN)/pytest tests/script tests/store tests/rules -k 'not postgres'

worlds: $(VENV)/.installed
	$(BIN)/questengine --world . check
	$(BIN)/questengine --world . test --restart --fail-under 100

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(BUILT)/.installed
	$(BUILT_BIN)/python -m pip install --quiet --disable-pip-version-check hiredis redis
	$(BUILT_BIN)/python benchmarks/run.py

docs: $(VENV)/.installed
	$(BIN)/python -X utf8 -m questengine functions --world questengine/starter --markdown > docs/functions.md
	$(BIN)/python -m questengine.cli.manual docs/cli.md

.PRECIOUS: %/.created
%/.created:
	@test -n '$(PYTHON)' || { echo 'Python 3.11 or later is needed, and none was found.' >&2; exit 1; }
	@# Debian's Python cannot put pip in a new environment without python3-venv, but its own pip can.
	$(PYTHON) -m venv $* || { $(PYTHON) -m venv --without-pip $* \
		&& $(PYTHON) -m pip --python $*/$(notdir $(BIN))/python install --quiet pip; }
	@touch $@

$(BUILT)/.installed: $(SOURCES) $(BUILT)/.created
	@echo 'Installing; with a C compiler, this takes about a minute.'
	$(BUILT_BIN)/python -m pip install --quiet --disable-pip-version-check .
	@touch $@

$(VENV)/.installed: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed
