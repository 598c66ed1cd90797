# docs/development.md explains these targets.

SEED ?= 1
ACTIONS ?= 100000
LAYOUTS ?= 200
FUZZ_TIME ?= 5s
FUZZ_SCALE ?= 20
SOAK_TEST = TABWIRE_TEST_BINARY="$(CURDIR)/bin/tabwire" go test -count=1 -v

.PHONY: soak soak-faults soak-limits soak-sight fuzz

soak: soak-faults soak-limits fuzz soak-sight

soak-faults: build
	@.ci/need browser pgrep
	$(SOAK_TEST) -timeout 12h -run TestRunsSurviveFaults ./host/bench/soak -soak -seed $(SEED) -actions $(ACTIONS)

soak-limits: build
	@.ci/need browser
	$(SOAK_TEST) -timeout 10m -run TestLimits ./host/bench/soak -soak
	$(SOAK_TEST) -timeout 10m ./host/e2e/isolation -long
	$(SOAK_TEST) -timeout 10m -run HoldLapses ./host/e2e/emulation -long

soak-sight: build
	@.ci/need browser
	$(SOAK_TEST) -timeout 60m ./host/e2e/pixels -seed $(SEED) -layouts $(LAYOUTS)
	$(SOAK_TEST) -timeout 20m -run ShiftingList ./host/e2e/ops -actions 1000

# Go fuzzes one target at a time. TestTypeScript fuzzes its own, and gives its properties more inputs.
fuzz:
	@.ci/need go node
	@grep -rHo --include='*_test.go' --exclude-dir=node_modules '^func Fuzz[A-Za-z0-9_]*' extension host installer protocol | \
	while IFS=': ' read -r file _ target; do \
		echo "$$target in $$file"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x "./$${file%/*}" || exit; \
	done
	go test -count=1 -v -run '^TestTypeScript$$' ./extension -seed $(SEED) -scale $(FUZZ_SCALE) -explore $(FUZZ_TIME)
