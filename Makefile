PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get --quiet
INSTALL := $(APT) update && $(APT) install --yes --no-install-recommends

.PHONY: demo test cluster-test lint bench browser servers

demo: .venv/installed
	$(BIN)/wsi demo

test: .venv/installed
	$(BIN)/pytest

cluster-test: .venv/installed servers
	WSI_TEST_CLUSTER=1 $(BIN)/pytest wsi_assets_tests/cluster

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	$(BIN)/python -m benchmarks

browser:
	command -v chromium || { $(INSTALL) chromium; }

servers:
	command -v redis-server || { $(INSTALL) redis-server; }
	command -v initdb || ls /usr/lib/postgresql/*/bin/initdb || { $(INSTALL) postgresql; }

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(BIN)/python tools/install_gensim.py
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,cluster]"
	touch $@
