PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest
BIOME ?= $(or $(shell command -v biome),/opt/biome/bin/biome)
PROTOC := $(BIN)/python -m grpc_tools.protoc -Iproto proto/gamehall_proto/*.proto
CHECK_PYTHON = $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Gamehall needs Python 3.11 or later: make PYTHON=...")'

.PHONY: chaos fuzz simulate run install wheel test lint lint-js proto proto-check docs bench clean
.NOTPARALLEL:
.DELETE_ON_ERROR:

run: .venv/.runtime
	@exec $(BIN)/gamehall serve $(ARGS)

install: .venv/.dev

# Not in .venv, which may be of another Python. An older pip takes a build's constraints from the first variable.
wheel:
	@$(CHECK_PYTHON)
	rm -f dist/gamehall-*.whl
	builder=$$(mktemp -d) && trap 'rm -r "$$builder"' EXIT && $(PYTHON) -m venv "$$builder" && \
	PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt HATCH_BUILD_HOOK_ENABLE_CUSTOM=true \
	"$$builder/bin/pip" wheel --disable-pip-version-check --no-deps --wheel-dir dist .

# Tests start hundreds of processes, which must not each compile the source again.
# Reordering would leave the files with few but slow tests to the end.
test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(PYTEST) --numprocesses=4 --no-loadscope-reorder $(ARGS)

lint: .venv/.dev proto-check lint-js
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# biome.json excludes the files that are older than this check. Do not add to them.
lint-js:
ifneq ($(CI)$(shell command -v $(BIOME)),)
	$(BIOME) lint --error-on-warnings
else
	@echo "JavaScript is not linted, because Biome is not installed. .ci/run shows how to install it."
endif

proto: .venv/.dev
	$(PROTOC) --python_out=proto --pyi_out=proto

proto-check: .venv/.dev
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && \
	$(PROTOC) --python_out="$$fresh" --pyi_out="$$fresh" && \
	for file in "$$fresh"/gamehall_proto/*; do \
		cmp "$$file" "proto/gamehall_proto/$${file##*/}" || { echo "Generated code is stale: run make proto"; exit 1; }; \
	done

docs: .venv/.dev
	$(BIN)/python docs/settings_tables.py

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

simulate: .venv/.dev
	$(BIN)/python -m tests.system.simulation $(if $(SEED),--seed $(SEED)) $(ARGS)

# A parser that grows or loops without end fails at 2 GB of data, or at ten minutes for one property.
fuzz: .venv/.dev
	ulimit -d 2000000 && FUZZ_EXAMPLES=$(or $(EXAMPLES),300) $(BIN)/pytest tests/system/fuzz --timeout=600 $(ARGS)

chaos: .venv/.dev
	$(BIN)/python -m benchmarks.chaos $(if $(SEED),--seed $(SEED)) $(ARGS)

clnt srvr: .venv/.runtime
	printf '#!/bin/sh\nexec "$$(dirname "$$0")/$(BIN)/gamehall" $@ "$$@"\n' > $@
	chmod +x $@

# Keeps .venv and the data folder.
clean:
	rm -rf clnt srvr dist .hypothesis .*_cache

$(BIN)/pip:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.runtime
