# `make` lays out build/ as an install prefix. `make help` lists the other targets.

PROFILE ?= release
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= target
export CARGO_TARGET_DIR PREFIX DESTDIR

LIBRARY := build/lib/fixgl/libGL.so.1
ARTIFACT_DIRECTORY := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
VENV := $(CARGO_TARGET_DIR)/venv

ifeq ($(PROFILE),release)
# Cargo optimizes across crates only when it makes no rlib.
BUILD_LIBRARY := cargo rustc --crate-type cdylib
else
BUILD_LIBRARY := cargo build
endif

# Halves the compile time. The C tests run every level, on the release build.
FEWER_SIMD_LEVELS := --cfg disable_dispatch_avx512 --cfg disable_dispatch_sse4_2
ifeq ($(PROFILE),quick)
export RUSTFLAGS := $(FEWER_SIMD_LEVELS)
endif

.PHONY: all help demo test lint rust-tests c-tests conformance bench bench-pictures install uninstall package clean
.NOTPARALLEL:

all: ## Build the library and the launcher into build/ (PROFILE=quick rebuilds faster)
	@ci/need-rust
	$(BUILD_LIBRARY) --locked --profile $(PROFILE) --lib
	cargo build --locked --profile $(PROFILE) --package fixgl-launcher --features with-library
	@packaging/stage-prefix "$(ARTIFACT_DIRECTORY)" build

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{ printf "%-15s %s\n", $$1, $$2 }'

demo: all ## Run examples/glass.c: in a window, or with no display into build/demo.png
	@examples/run-demo

test: lint rust-tests c-tests ## Run lint, rust-tests and c-tests

lint: $(VENV)/installed ## Check the Rust, shell and Python
	ci/lint "$(VENV)"

rust-tests: ## Run the Rust tests
	@ci/need-packages xvfb libx11-6 libx11-xcb1
	RUSTFLAGS="$(FEWER_SIMD_LEVELS)" cargo test --locked --no-fail-fast --workspace --all-features

c-tests: all $(VENV)/installed ## Run the C programs and the end-to-end tests with pytest (ONLY=name selects some)
	"$(VENV)/bin/pytest" --numprocesses auto --maxprocesses 8 --dist worksteal \
		-k "$(subst $() , or ,$(strip $(ONLY)))"

conformance: all ## Compare piglit's results with the expected ones
	conformance/run --lib $(LIBRARY)

bench: all ## Time FixGL beside llvmpipe (ONLY=name selects some)
	bench/run --lib $(LIBRARY) $(ONLY)

bench-pictures: all $(VENV)/installed ## Compare the benchmarks' pictures with llvmpipe's
	"$(VENV)/bin/python" bench/run --lib $(LIBRARY) --pictures $(ONLY)

# Under sudo there is often no cargo, so this installs the output of an earlier `make`.
install: $(if $(and $(SUDO_USER),$(wildcard $(LIBRARY))),,all) ## Install under DESTDIR and PREFIX
	@packaging/install build

uninstall: ## Remove what `make install` installed
	@packaging/uninstall

package: all $(VENV)/installed ## Make a .deb, a relocatable tarball and a Python wheel in dist/
	@packaging/package build dist
	FIXGL_WHEEL_PREFIX=build "$(VENV)/bin/hatchling" build --target wheel

clean: ## Remove all build outputs
	rm -rf build dist "$(CARGO_TARGET_DIR)"

$(VENV)/installed: ci/requirements.txt
	@python3 -c 'import ensurepip' 2>/dev/null || ci/need-packages python3 python3-venv
	python3 -m venv "$(VENV)"
	"$(VENV)/bin/pip" install --quiet --disable-pip-version-check --requirement $<
	@touch $@
