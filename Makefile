VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
CACHE   ?= $(or $(LABELWIRE_CACHE),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/labelwire)
LDFLAGS  = -X github.com/labelwire/labelwire/internal/app.release=$(VERSION)
ARCHIVE  = labelwire-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
LONG     = $(sort $(dir $(shell grep -rlE --include='*_test.go' --exclude-dir=bench 'testing\.Short|kafkatest\.Start' .)))
# The packages that start goroutines, in source or tests, and those whose tests start the whole system in their process.
SPAWNS   = (^|[{;:])\s*go [A-Za-z_(]|\.(Go|TryGo|AfterFunc|AddCleanup|SetFinalizer|DoChan)\(|apptest\.Start
RACE     = $(sort $(dir $(shell grep -rlE --include='*.go' '$(SPAWNS)' .)))

.PHONY: apicheck browser help build setup demo test test-race test-long kafka lint generate release

help: ## list the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

build: ## build bin/labelwire
	go build -ldflags '$(LDFLAGS)' -o bin/labelwire ./cmd/labelwire

setup: build ## fetch Postgres, ONNX Runtime and the models, if they are missing
	bin/labelwire setup

demo: build ## take invented labels through the pipeline
	bin/labelwire demo

test: setup ## run the tests that take a few minutes
	go test -short ./...

# Reports go to files, since a race in a command that a test kills, or expects to fail, would not fail that test.
test-race: setup ## run the race detector on the packages that start goroutines
	@reports=$$(mktemp -d); trap 'rm -r "$$reports"' EXIT; \
	GORACE="atexit_sleep_ms=0 log_path=$$reports/race" go test -race -short -count=1 -timeout 20m $(RACE); status=$$?; \
	if cat "$$reports"/* 2>/dev/null; then status=1; fi; exit $$status

test-long: setup kafka browser ## run the packages that have long tests: on Apache Kafka, in Chromium, on large inputs
	go test -timeout 25m $(LONG)

kafka: $(CACHE)/test-kafka ## fetch Apache Kafka for tests; needs Java 17 and Maven

$(CACHE)/test-kafka:
	rm -rf $@.part
	mvn -q -B -f tools/kafka/pom.xml org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=$@.part
	mv $@.part $@

browser: $(CACHE)/test-browser/package.json ## fetch what drives Chromium in the web page's test; needs Node.js and npm

$(CACHE)/test-browser/package.json: tools/browser/package.json
	mkdir -p $(@D)
	cp $< $@
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel=error || { rm $@; exit 1; }

apicheck: setup $(CACHE)/test-schemathesis/installed ## check the API against its OpenAPI file with Schemathesis; needs Python 3
	LABELWIRE_TEST_SCHEMATHESIS=$(CACHE)/test-schemathesis/bin/schemathesis go test -count=1 -v -timeout 25m ./tools/apicheck

$(CACHE)/test-schemathesis/installed: tools/apicheck/requirements.txt
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install -q -r $<
	touch $@

.PHONY: record-release
RECORDS = tools/compat/testdata/$(NAME) schemas/internal/generate/testdata/$(NAME) internal/app/backup/testdata/$(NAME).*
record-release: setup ## record what later releases must keep, as NAME=v2: commands, APIs, event schemas and a backup
	@test -n '$(NAME)' -a -z '$(wildcard $(RECORDS))' || { echo 'Give a NAME that has no record yet: a record is never replaced.' >&2; exit 1; }
	(LABELWIRE_TEST_RECORD=$(NAME) go test -count=1 -run OfEachRelease ./cmd/labelwire ./tools/compat && \
		go test -count=1 ./schemas/internal/generate && \
		go test -count=1 ./internal/app/backup -run TestARestoredSystem -update $(NAME)) || { rm -rf $(RECORDS); exit 1; }
	mkdir schemas/internal/generate/testdata/$(NAME)
	cp -r schemas/asyncapi.json schemas/json schemas/internal/generate/testdata/$(NAME)

FUZZTIME ?= 30s
.PHONY: fuzz
fuzz: setup ## run each fuzzer for FUZZTIME; their seeds run in every test
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz\w*' . | sed 's/:func / /' | while read -r file name; do \
		echo "== $$name in $${file%/*}"; go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "$${file%/*}"; \
	done

lint: ## check format, lint, types and import boundaries; needs golangci-lint, ruff and mypy
	go vet ./...
	golangci-lint run ./...
	ruff check .
	ruff format --check .
	mypy

generate: ## write the JSON Schemas and the AsyncAPI file from the Go types
	go generate ./...

release: ## build an archive for this platform, and its checksum, in dist/
	rm -rf dist && mkdir -p dist/$(ARCHIVE)
	go build -trimpath -ldflags '-s -w $(LDFLAGS)' -o dist/$(ARCHIVE)/labelwire ./cmd/labelwire
	cp -r README.md docs dist/$(ARCHIVE)/
	tar -C dist --owner=0 --group=0 -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)
	cd dist && sha256sum *.tar.gz > SHA256SUMS

include bench/bench.mk faults/faults.mk tools/train/train.mk
