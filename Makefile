PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
C_FILES = $(shell find csrc peers tests examples -name '*.[ch]' 2>/dev/null)

.PHONY: paper test setup lint

paper: setup
	@$(BIN)/python -m pqbench.report.tex
	$(BIN)/snakemake --cores 4

test: lint
	$(BIN)/pytest -n 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)

# A study starts hundreds of Python processes. With PYTHONDONTWRITEBYTECODE, which containers often
# set, each would compile NumPy again.
# Every Snakemake imports the plugins that it sees, and Slurm's then fails unless `which` is on PATH.
# So it goes into a folder of its own, where only `pqbench cluster` looks.
setup:
	@command -v "$(UV)" >/dev/null || $(PYTHON) scripts/get_uv.py .tools
	"$(UV)" sync --frozen --inexact --quiet --compile-bytecode
	@"$(UV)" export --frozen --extra slurm --no-hashes | grep ^snakemake-executor-plugin | \
		"$(UV)" pip install --quiet --no-deps --python $(BIN)/python --target .venv/slurm -r -
	@$(BIN)/python -m compileall -q pqbench
