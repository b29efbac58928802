# Every target makes the virtual environment that it needs. Only Python 3.11+, Rust and make must be there.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal

export VIRTUAL_ENV := $(abspath $(VENV))
export PYO3_PYTHON := $(BIN)/python
export PIP_QUIET := 1
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: run test lint test-browser test-learning bench verdicts strength scaling soak fuzz tools build quick-build clean
# The targets share one environment and one build.
.NOTPARALLEL:

run: build
	@$(BIN)/witchcore simulate schoko_hexe --games 50000000 --seed 1
	@echo; $(BIN)/witchcore simulate witchs_brew --games 100000 --seed 1
	@echo; $(BIN)/witchcore simulate tricks_and_wits --games 1000000 --seed 1
	@echo; $(BIN)/witchcore simulate brew_and_fool --games 1000000 --seed 1

test: lint
	cargo test --locked
	$(PYTEST)

lint: $(VENV)/.dev quick-build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest witchcore._core
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

# Needs Chromium on the path, or named in CHROMIUM.
test-browser: $(VENV)/.dev $(VENV)/.browser quick-build
	$(PYTEST) tests/browser

test-learning: $(VENV)/.dev $(VENV)/.sb3 quick-build
	$(BIN)/pytest -q tests/learning

bench: $(VENV)/.dev $(VENV)/.bench build
	cargo build --release --locked --example random_pig
	$(BIN)/pytest -q benches

verdicts: build
	$(BIN)/python benches/verdicts.py
	$(BIN)/python benches/competitions.py

strength: $(VENV)/.train build
	$(BIN)/python benches/strength.py
	$(BIN)/python benches/inference.py

scaling: $(VENV)/.dask build
	$(BIN)/python benches/scaling.py

# The checked build goes into a folder of its own, so the one in the environment stays the fast one.
SOAK_GAMES ?= 100000000
SOAK := target/soak-package
soak: $(VENV)/.dev
	rm -rf $(SOAK)
	$(BIN)/maturin build --profile soak --locked --out $(SOAK)/wheel
	$(BIN)/python -m zipfile -e $(SOAK)/wheel/*.whl $(SOAK)/site
	PYTHONPATH=$(SOAK)/site $(BIN)/python tests/soak.py --games $(SOAK_GAMES)

FUZZ_SECONDS ?= 600
FUZZERS ?= cards records matches pickles edits networks
fuzz: $(VENV)/.fuzz build
	printf '%s\n' $(FUZZERS) | xargs -P "$$(nproc)" -I NAME $(BIN)/python fuzz/NAME.py -max_total_time=$(FUZZ_SECONDS)

include wheels.mk

build: $(VENV)/.base
	$(BIN)/maturin develop --release --locked

# For the tests. It takes the release build's place in the environment, until a target that needs that one.
quick-build: $(VENV)/.base
	$(BIN)/maturin develop --profile quick --locked

$(VENV)/.base: pyproject.toml | tools
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install "maturin>=1.9.4,<2"
	touch $@

# Installs what one extra needs, and builds nothing.
$(VENV)/.%: $(VENV)/.base
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/python -m pip install -r $@.txt
	touch $@

tools:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Python 3.11 or later is needed: install it, or run make PYTHON=/path/to/python" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		{ echo "Python's venv module is needed: on Debian or Ubuntu, install python3-venv" >&2; exit 1; }
	@command -v cargo >/dev/null || { echo "A Rust toolchain is needed: install one from https://rustup.rs" >&2; exit 1; }

clean:
	rm -rf $(VENV) target dist python/witchcore/_core.*.so
