PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo check test lint docs bench studies quick-studies clean

demo: $(VENV)/.base
	$(BIN)/dominosim tournament muggins greedy expectimax montecarlo --games 2000
	$(BIN)/dominosim tournament mexican-train greedy expectimax montecarlo --games 1000

check: lint
	$(BIN)/pytest --quiet --numprocesses auto -m 'not slow'

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy dominosim agents experiments notebooks docs/_mkdocs

docs: $(VENV)/.docs
	PATH="$(abspath $(BIN)):$$PATH" mkdocs build --strict

bench: $(VENV)/.bench
	$(BIN)/python experiments/speed.py
	$(BIN)/python experiments/env_speed.py
	$(BIN)/python experiments/kit_speed.py
	$(BIN)/python experiments/export_speed.py

studies: $(VENV)/.notebooks $(VENV)/.bench
	$(BIN)/python experiments/studies
	$(BIN)/python notebooks/refresh.py

quick-studies: $(VENV)/.bench
	$(BIN)/python experiments/studies --quick

clean:
	rm -rf $(VENV) build site *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.docs $(VENV)/.bench $(VENV)/.notebooks: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.base
