PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: start test quick lint demo benchmark install lock

start: $(INSTALLED)
	$(BIN)/nncourse start

test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4

quick: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@# Every key has the same module name, so each is checked on its own.
	for key in source/*/answer_key.py; do $(BIN)/mypy $$key || exit 1; done
	$(BIN)/lint-imports
	$(BIN)/nncourse build --check

demo: $(INSTALLED)
	$(BIN)/nncourse demo

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks

install: $(INSTALLED)

lock: $(INSTALLED)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate --output-file requirements.lock pyproject.toml

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --requirement requirements.lock
	$(BIN)/uv pip install --quiet --python .venv --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@
