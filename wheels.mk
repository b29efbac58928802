# The wheels of every system, built and tried on one x86-64 Linux machine. The Makefile includes this.
# Rust and the Pythons come from conda-forge, so `micromamba` must be on the path.
.PHONY: wheels test-install test-source test-arm

TOOLS ?= $(abspath target/tools)
CONDA := micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
RUST_VERSION := 1.94.0
OLDEST_PYTHON := 3.11
NEWEST_PYTHON := 3.15

NATIVE := x86_64-unknown-linux-gnu
UNIX := $(NATIVE) aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin
WINDOWS := x86_64-pc-windows-gnu
TARGETS ?= $(UNIX) $(WINDOWS)

# The cargo output stays apart, since another Rust than the usual one makes it.
CARGO_TARGET_DIR ?= $(TOOLS)/build
WITH_RUST := PATH="$(TOOLS)/rust/bin:$(BIN):$$PATH" CARGO_TARGET_DIR=$(CARGO_TARGET_DIR)
BUILD := $(BIN)/maturin build --release --locked --zig --out dist

wheels: $(addprefix wheel-,$(TARGETS))

wheel-%: $(VENV)/.wheels $(TOOLS)/rust
	$(WITH_RUST) $(BUILD) --target $*

# This one is built from the sdist, which shows that the sdist is whole. Its files all bear one old date, so
# cargo would take an earlier build of other code as up to date.
wheel-$(NATIVE): $(VENV)/.wheels $(TOOLS)/rust
	rm -rf "$(CARGO_TARGET_DIR)/$(NATIVE)"
	$(WITH_RUST) $(BUILD) --target $(NATIVE) --sdist

# conda-forge has the standard library only for Microsoft's linker, so it is compiled from its source.
wheel-$(WINDOWS): $(VENV)/.wheels $(TOOLS)/rust
	$(WITH_RUST) RUSTC_BOOTSTRAP=1 $(BUILD) --target $(WINDOWS) -Z build-std

# The tests take what `make wheels` has left in dist/.
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
built = $(or $(wildcard dist/witchcore-$(VERSION)$(1)),$(error dist/ has no witchcore-$(VERSION)$(1): run make wheels))
OLDEST := $(TOOLS)/python$(OLDEST_PYTHON)
NEWEST := $(TOOLS)/python$(NEWEST_PYTHON)

test-install: $(OLDEST) $(NEWEST)
	$(OLDEST)/bin/python tests/install.py $(call built,-*manylinux*x86_64.whl) --games $(TOOLS)/oldest.txt
	$(NEWEST)/bin/python tests/install.py $(call built,-*manylinux*x86_64.whl) --games $(TOOLS)/newest.txt
	diff $(TOOLS)/oldest.txt $(TOOLS)/newest.txt

# Each of these compiles the core, with the Rust on the path.
test-source: $(OLDEST) $(NEWEST)
	$(OLDEST)/bin/python tests/install.py $(call built,.tar.gz)
	$(NEWEST)/bin/python tests/install.py git+file://$(CURDIR)

# Needs Debian, and its package qemu-user.
ARM_GIB ?= 4
ARM_SECONDS ?= 1200
ARM := $(TOOLS)/debian-arm64
ARM_PYTHON := OPENBLAS_NUM_THREADS=1 timeout --kill-after=10 $(ARM_SECONDS) prlimit --as=$$(($(ARM_GIB) << 30)) \
	qemu-aarch64 -L $(ARM) $(ARM)/usr/bin/python3
PIP_INTO := $(BIN)/python -m pip install --only-binary :all: --no-compile --target

test-arm: $(VENV)/.base $(ARM)
	rm -rf $(TOOLS)/x86_64 $(TOOLS)/aarch64
	$(PIP_INTO) $(TOOLS)/x86_64 $(call built,-*manylinux*x86_64.whl)
	$(PIP_INTO) $(TOOLS)/aarch64 $(call built,-*manylinux*aarch64.whl) \
		--platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 \
		--python-version $$(readlink $(ARM)/usr/bin/python3 | tr -d a-z)
	PYTHONPATH=$(TOOLS)/x86_64 $(BIN)/python -S tests/seeded_games.py > $(TOOLS)/x86_64.txt
	PYTHONPATH=$(TOOLS)/aarch64 $(ARM_PYTHON) -S tests/seeded_games.py > $(TOOLS)/aarch64.txt
	diff $(TOOLS)/x86_64.txt $(TOOLS)/aarch64.txt
	@echo "All $$(wc -l < $(TOOLS)/aarch64.txt) runs are the same on aarch64."

# Without its dependencies, since Zig links in place of conda-forge's C compiler.
$(TOOLS)/rust:
	$(CONDA) $@ --no-deps $(addsuffix =$(RUST_VERSION),rust rust-src $(addprefix rust-std-,$(UNIX)))

$(TOOLS)/python%:
	$(CONDA) $@ python=$*

# apt gets a state of its own here, so it needs no root and installs nothing.
APT := apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1 \
	-o Dir::State=$(ARM).apt -o Dir::State::status=/dev/null -o Dir::Cache=$(ARM).apt
$(ARM):
	mkdir -p $@.apt/lists/partial $@.apt/archives/partial $@.apt/root/usr/lib
	ln -sfn usr/lib $@.apt/root/lib
	$(APT) update
	$(APT) install --yes --download-only --no-install-recommends python3 libstdc++6
	for package in $@.apt/archives/*.deb; do \
		dpkg-deb --fsys-tarfile $$package | tar -x --keep-directory-symlink -C $@.apt/root || exit; done
	mv $@.apt/root $@
