SEEDS ?= 1-40

.PHONY: test-faults

test-faults: setup kafka ## run seeded schedules of faults, such as SEEDS=7 or SEEDS=1-20; see docs/faults.md
	go test ./faults -v -count 1 -timeout 0 -seeds $(SEEDS)
