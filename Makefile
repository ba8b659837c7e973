PYTHON ?= python3
BIN := .venv/bin
# The pinned versions are those of Python 3.11. A newer Python may have no builds of them, so it takes the latest.
PINS = $(shell $(BIN)/python -c 'import sys; print("-c constraints.txt" * (sys.version_info < (3, 12)))')
# The web tests share one process and one browser, so they go to one worker. -rs names what is skipped.
PYTEST := pytest -q -rsfE -n 3 --dist loadgroup
# The tests start hundreds of processes. Each would otherwise compile the source again, or start idle BLAS threads.
unexport PYTHONDONTWRITEBYTECODE
export OPENBLAS_NUM_THREADS := 1

.PHONY: demo web run test browser lint constraints oldest

demo: .venv/installed
	@$(BIN)/askonce demo

web: .venv/installed
	@$(BIN)/askonce web --demo $(if $(PORT),--port $(PORT))

run: .venv/installed
	@$(BIN)/askonce run

test: lint browser
	$(BIN)/$(PYTEST)

browser: .venv/installed-dev
	@$(BIN)/python tests/browser.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The tests again, with the oldest release of each dependency that pyproject.toml allows. It needs uv on PATH.
oldest: browser
	uv venv -q --clear --python 3.11 .venv/oldest
	uv pip install -q --python .venv/oldest --resolution lowest-direct -e '.[learn,plot]'
	uv pip install -q --python .venv/oldest -e '.[dev]'
	.venv/oldest/bin/$(PYTEST)

constraints:
	{ echo '# The versions that the tests run with, on Python 3.11. Written by `make constraints`.'; \
	  $(BIN)/pip list --format=freeze --exclude askonce --exclude pip --exclude setuptools; } > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("askonce needs Python 3.11 or later. Name one: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml hatch_build.py constraints.txt | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check $(PINS) -e .
	@touch $@

.venv/installed-dev: pyproject.toml hatch_build.py constraints.txt | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check $(PINS) -e '.[dev]'
	@touch $@ .venv/installed
