# `make demo` and `make test` do all their own set-up. They need Python 3.11 or later, and nothing else.
PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
UV_VERSION := 0.13.15

.PHONY: setup demo test lint lock

setup: .venv/installed  ## Create .venv with the `clausegate` command.

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Clausegate needs Python 3.11 or later: run make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

.venv/installed: requirements.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --requirement requirements.lock
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --editable .
	@$(BIN)/python -m compileall -q shared
	@touch $@

test: setup  ## Run every test.
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/cfn-lint template.yaml

lock: | $(UV)  ## Pin the dependencies of pyproject.toml. Add UPGRADE=--upgrade to move existing pins.
	$(UV) pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate $(UPGRADE) \
		--output-file requirements.lock pyproject.toml
