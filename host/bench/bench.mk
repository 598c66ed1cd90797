# docs/performance.md explains the benchmark and its flags.

BENCH_TOOLS := host/bench/node_modules/.package-lock.json

.PHONY: bench

bench: build $(BENCH_TOOLS)
	@.ci/need browser firefox node pgrep package-lists
	go build -o .cache/bench/bench ./host/bench
	TABWIRE_TEST_BINARY="$(CURDIR)/bin/tabwire" .cache/bench/bench $(BENCH_FLAGS)

# agent-browser asks for a newer Node than its native program, the only part that is used, has any need of.
$(BENCH_TOOLS): host/bench/package-lock.json
	@.ci/need node npm
	npm ci --prefix host/bench --ignore-scripts --no-audit --no-fund --loglevel=error
