# `make train` and `make test` each do all of their own set-up, in .venv.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
NPM := $(shell command -v npm)

.PHONY: train test test-all pytest lint lint-js installed reference peers gpu-check gpu-bots

# Settings go in ARGS, as in: make train ARGS="size=9 minutes=15"
train: .venv/has-package
	$(BIN)/gonnect train preset=quick $(ARGS)

test: lint pytest

test-all: lint
	$(MAKE) pytest ARGS='-m "" $(ARGS)'

pytest: .venv/has-dev $(if $(NPM),node_modules/has-tools)
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/has-dev $(if $(NPM),lint-js)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python .ci/check_wheel.py

# `make lint-js ARGS=--write` formats the files, and mends what it can.
lint-js: node_modules/has-tools
	node_modules/.bin/biome check --error-on-warnings $(if $(filter --write,$(ARGS)),--write)

installed: lint
	.ci/run_installed

reference: .venv/has-package
	$(BIN)/python scripts/manual/reference.py

gpu-check: .venv/has-dev
	$(BIN)/python scripts/benchmarks/gpu_check.py runs/gpu-check.md $(ARGS)

gpu-bots: .venv/has-package
	$(BIN)/python scripts/studies/better_bots.py runs/gpu-bots $(ARGS)

peers: .venv/has-peers
	$(BIN)/python scripts/benchmarks/comparisons/peers.py $(ARGS)

.venv/has-package: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@echo > $@

.venv/has-%: .venv/has-package
	$(INSTALL) --editable ".[$*]"
	@echo > $@

node_modules/has-tools: package.json
	npm install --silent --no-package-lock --no-audit --no-fund --no-update-notifier
	@echo > $@
