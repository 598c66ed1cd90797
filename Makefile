# docs/development.md explains these targets. Each installs what it lacks.

export PATH := $(PATH):/usr/local/go/bin:$(CURDIR)/.cache/tools/linter/bin
export CGO_ENABLED := 0
# With the same flags everywhere, the build, the linters and the tests compile each package once.
export GOFLAGS += -trimpath

GOLANGCI_VERSION := 2.12.2
NODE_TOOLS := extension/node_modules/.package-lock.json
# Browser tests wait about as much as they compute, so three packages keep two cores busy.
TEST_JOBS ?= 3
# The longer packages, most of which need other people's programs. `make test-apps` runs them.
APPS := $(addprefix tabwire/host/e2e/,oracle widgets apps clients rows recording install flows person)
# The packages whose tests run on Firefox too, which `make test-firefox` does.
BOTH := $(addprefix tabwire/host/e2e/,truth ops widgets hazards guard pictures emulation person)
# The longest start first.
PACKAGES ?= tabwire/host/e2e/truth tabwire/host/e2e/ops $(filter-out $(APPS),$(shell PATH="$(PATH)" go list ./...))

.DEFAULT_GOAL := build
.PHONY: build test test-apps test-firefox test-setup demo lint cross format clean

build: viewer
	@.ci/need go
	go build -ldflags='-s -w' -o bin/tabwire ./host/cmd/tabwire

test: test-setup build
	TABWIRE_TEST_BINARY="$(CURDIR)/bin/tabwire" go test -count=1 -p $(TEST_JOBS) -timeout 20m $(TEST_FLAGS) $(PACKAGES)

test-apps:
	@$(MAKE) --no-print-directory test PACKAGES="$(APPS)"

test-firefox:
	@TABWIRE_TEST_BROWSER=firefox $(MAKE) --no-print-directory test PACKAGES="$(BOTH)"

test-setup:
	@.ci/need go browser firefox node npm git pgrep ffprobe Xvfb xdotool systemd-analyze package-lists
	go test -count=1 -timeout 30m -run TestAssetsInstall ./host/e2e/harness

demo: build
	@.ci/need browser
	@go run ./host/e2e/demo bin/tabwire

lint: $(NODE_TOOLS)
	@.ci/need go golangci-lint=$(GOLANGCI_VERSION)
	go vet ./...
	golangci-lint run ./...
	extension/node_modules/.bin/tsc -p extension
	extension/node_modules/.bin/biome ci --error-on-warnings .

cross:
	@.ci/need go
	GOOS=darwin GOARCH=arm64 go vet ./...
	GOOS=darwin GOARCH=arm64 go build -o /dev/null ./host/cmd/tabwire
	GOOS=windows GOARCH=amd64 go vet ./...
	GOOS=windows GOARCH=amd64 go build -o /dev/null ./host/cmd/tabwire

format: $(NODE_TOOLS)
	go fmt ./...
	extension/node_modules/.bin/biome check --write .

clean:
	rm -rf bin dist .cache

$(NODE_TOOLS): extension/package-lock.json
	@.ci/need node npm
	npm ci --prefix extension --no-audit --no-fund

include host/internal/web/viewer.mk installer/package.mk host/bench/bench.mk host/bench/soak.mk
