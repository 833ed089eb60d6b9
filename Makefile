PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal
# The tests start the program many times, and each start would compile it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-package install lint

run: install
	$(BIN)/python manage.py serve --demo --port $(PORT)

# Everything on SQLite and the embedded broker, then the application again on PostgreSQL and Redis.
test: install
	$(PYTEST)
	$(PYTEST) --services -m "not screens" tests/stewardship tests/processes

# Installs the last commit, as a wheel and from git, into environments of their own.
test-package: install
	$(BIN)/python -m pytest tests/package/installed.py

install: .venv/installed

lint: .venv/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && export STEWARDSHIP_HOME="$$home" && \
		$(BIN)/mypy && $(BIN)/python manage.py makemigrations --check --dry-run

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/linters: .venv/installed .ci/requirements.txt
	$(BIN)/pip install --quiet -r .ci/requirements.txt
	touch $@
