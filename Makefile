PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin
C_FILES = $(shell find csrc peers tests examples -name '*.[ch]' 2>/dev/null)
QUICK_TESTS = tests/analysis tests/comparison tests/stats tests/timing/test_harness.py \
	tests/timing/test_pace.py tests/timing/test_quiet.py \
	tests/report/test_exhibits_content.py tests/report/test_families.py tests/report/test_text.py \
	tests/builds/test_cache.py tests/builds/test_manifest.py tests/test_config.py \
	tests/test_records.py tests/test_variants.py

.PHONY: paper test test-quick setup runtime lint

paper: runtime
	@$(BIN)/python -m pqbench.report.tex
	@$(BIN)/python -m pqbench.workflow.study_code
	$(BIN)/snakemake --cores 4

test: lint
	$(BIN)/pytest -n 2 --dist loadgroup

# All but the tests that build many variants or run a whole study.
test-quick: lint
	$(BIN)/pytest -n 2 --dist loadgroup $(QUICK_TESTS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)

# `runtime` installs what a study needs, and `setup` adds what the tests need.
# A study starts hundreds of Python processes. With PYTHONDONTWRITEBYTECODE, which containers often
# set, each would compile NumPy again.
# Every Snakemake imports the plugins that it sees, and Slurm's then fails unless `which` is on PATH.
# So it goes into a folder of its own, where only `pqbench cluster` looks.
# With --inexact, `make paper` removes nothing that `make test` installed.
runtime: GROUPS = --no-dev
setup runtime:
	@test -w . || { echo "$(CURDIR) is read-only. Copy it, or pip install it and use" \
		"'pqbench run' in another folder." >&2; exit 2; }
	@command -v "$(UV)" >/dev/null || $(PYTHON) scripts/get_uv.py .tools
	"$(UV)" sync --frozen $(GROUPS) --inexact --quiet --compile-bytecode
	@"$(UV)" export --frozen --extra slurm --no-hashes | grep ^snakemake-executor-plugin | \
		"$(UV)" pip install --quiet --no-deps --python $(BIN)/python --target .venv/slurm -r -
	@$(BIN)/python -m compileall -q pqbench
