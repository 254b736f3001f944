PYTHON ?= python$(shell cat .python-version)
BIN = .venv/bin

.PHONY: run test lint lock space

run: .venv/requirements.installed
	$(BIN)/asrscore app $(FILES)

test: .venv/requirements-dev.installed
	$(BIN)/pytest

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# pyproject.toml names the dependencies; these files pin them.
COMPILE = $(BIN)/uv pip compile pyproject.toml --quiet --universal --no-annotate \
	--custom-compile-command "make lock"
lock: .venv/requirements-dev.installed
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraints requirements.txt --output-file requirements-dev.txt

space: .venv/requirements-dev.installed
	$(BIN)/python scripts/space.py $(if $(SDK),--sdk $(SDK)) $(if $(SPACE),--upload $(SPACE)) \
		$(if $(AUDIO),--audio-root $(AUDIO)) $(FILES)

.venv/%.installed: %.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement $<
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q asrscore
	touch $@
