# `make test PYTHON=python3.13` uses an environment of its own, named after that version.
ifneq ($(origin PYTHON),command line)
PYTHON ?= python3
VENV := .venv
else
VENV := .venv-$(shell $(PYTHON) -c "import platform; print(platform.python_version())")
endif
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
EXTRA := $(VENV)-extra

.PHONY: demo test lint test-extra

demo: $(VENV)/.ready
	$(BIN)/doclea scan
	$(BIN)/doclea context "How does the packer keep an answer within the token budget, and why?" --budget 1200

# Text that is read or written in the locale's encoding raises a warning, and a warning fails a test.
test: $(VENV)/.ready
	PYTHONWARNDEFAULTENCODING=1 $(BIN)/pytest -q -n 2

lint: $(VENV)/.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32

# The extra brings torch, so it gets an environment of its own. pip, unlike uv, heeds PIP_FIND_LINKS for a CPU build.
test-extra: $(EXTRA)/.ready
	$(EXTRA)/$(SCRIPTS)/python -m pytest -q -m extra tests/extra

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/python -m uv pip install --quiet --compile-bytecode --python $(VENV) --editable '.[dev]'
	$(BIN)/python -m compileall -q doclea
	touch $@

$(EXTRA)/.ready: $(VENV)/.ready
	$(PYTHON) -m venv $(EXTRA)
	$(EXTRA)/$(SCRIPTS)/python -m pip install --quiet --no-compile torch==2.13.0
	$(BIN)/python -m uv pip install --quiet --python $(EXTRA) --editable '.[sentence-transformers]' pytest hypothesis
	touch $@
