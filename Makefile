# Each target installs what it lacks: see scripts/with-tools.

WITH = scripts/with-tools
WASM = --target wasm32-unknown-unknown --no-default-features --features web --lib --bin page --bin checker
# Tests on the public data in ../shared are marked `ignore`, and run where that folder exists.
SHARED = $(if $(wildcard ../shared/corpus),--include-ignored)
# These also need programs that only conda-forge supplies, and not for every system.
CONSUMERS = $(if $(SHARED),$$([ -n "$$FORMWORK_CLUSTER" ] || echo --skip consumers::))

.PHONY: serve build cli test lint test-native test-browser bench fuzz

serve:
	$(WITH) web -- trunk serve --release

build:
	$(WITH) web -- trunk build --release

cli:
	$(WITH) rust -- cargo build --locked --release --bin formwork

test: lint test-native test-browser

lint:
	$(WITH) rust -- cargo fmt --check
	$(WITH) rust -- cargo clippy --locked --all-targets -- -D warnings
	$(WITH) rust -- cargo clippy --locked $(WASM) -- -D warnings
	$(WITH) node -- npm run --silent lint
	$(WITH) lint -- actionlint
	$(WITH) lint -- shellcheck scripts/* .ci/run

test-native:
	$(WITH) rust cluster -- sh -c 'cargo test --locked --test native -- $(SHARED) $(CONSUMERS)'

test-browser: build
	$(WITH) browser firefox cluster -- node --test --test-concurrency=2 --test-reporter=spec tests/browser/*.test.js

# BENCH passes options on, such as BENCH="--workload S,L --rounds 5".
bench: build cli
	$(WITH) browser -- npm ci --prefix bench --no-audit --no-fund --ignore-scripts
	$(WITH) browser -- node bench/bench.mjs $(BENCH)
	$(WITH) browser -- node bench/wide.mjs

fuzz:
	FUZZ_SECONDS=600 $(WITH) rust -- cargo test --locked --test native damaged_text -- --nocapture
