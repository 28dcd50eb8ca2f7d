LINT_VERSION := 2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)
GUESTS := ./sdk/... ./plugins/cmd/guest ./examples/fraud ./examples/fraud-v2

.PHONY: build test race lint vet plugins check-plugins fuzz bench

build: ## the braid binary, in bin/
	go build -o bin/braid ./cmd/braid

test: ## every test that needs only Go and a C compiler
	go test ./...

race:
	go test -race ./...

vet:
	go vet ./...
	GOOS=wasip1 GOARCH=wasm go vet $(GUESTS)
	CGO_ENABLED=0 go vet ./api/... ./abi/...
	cd bench && go vet ./...

lint: $(LINT)
	$(LINT) run ./...
	GOOS=wasip1 GOARCH=wasm $(LINT) run $(GUESTS)
	cd bench && ../$(LINT) run ./...

# Outside go.mod, so that no user's build depends on it.
$(LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	mv bin/golangci-lint $@

plugins: ## rebuild the built-in module after changing plugins/, sdk/ or abi/
	go generate ./plugins

check-plugins: ## fail if the committed module is not what its source builds
	mkdir -p bin
	go run ./plugins/cmd/build bin/builtin.wasm
	cmp bin/builtin.wasm plugins/builtin.wasm

FUZZTIME ?= 30s
fuzz: ## every fuzz target, for FUZZTIME each
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz' || true); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x $$package; \
		done; \
	done

bench: ## Braid beside its peers
	cd bench && go run .
