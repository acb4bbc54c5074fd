GOLANGCI_VERSION := v2.15.0
TYPESCRIPT_VERSION := 5.9.3
GOLANGCI ?= .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
TSC := .cache/typescript-$(TYPESCRIPT_VERSION)/node_modules/.bin/tsc

SETUP := sh .ci/setup
# The race detector needs cgo, and cgo needs a C compiler.
RACE = $(shell [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null && echo -race)
# The packages whose tests start a browser.
BROWSER_TESTS := go test -count=1 -timeout 20m ./cdp/... ./pool/... ./internal/e2e/...

.PHONY: build demo test test-browsers test-widgets bench docs linter lint lint-js

build:
	CGO_ENABLED=0 go build -trimpath -o bin/axwright$(shell go env GOEXE) ./cmd/axwright

demo: build
	@$(SETUP) browser
	bin/axwright demo

test:
	@$(SETUP) browser manual
	@[ -n "$(RACE)" ] || echo "No C compiler or no cgo: testing without the race detector."
	go test $(RACE) -count=1 -timeout 20m ./...

test-browsers:
	@$(SETUP) chromium headless-shell xvfb manual
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium-headless-shell)" $(BROWSER_TESTS)
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium)" $(BROWSER_TESTS)
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium)" AXWRIGHT_TEST_HEADED=1 \
		xvfb-run -a -s '-noreset -screen 0 1920x1080x24' $(BROWSER_TESTS)

test-widgets: build
	@$(SETUP) browser node
	go test -tags widgets -count=1 -timeout 20m -v ./internal/widgets

bench: build
	@$(SETUP) browser manual node
	go run ./internal/bench

docs:
	go test ./tools ./cmd/axwright -run TestReference -update

linter: $(GOLANGCI)

lint: linter
	@unformatted=$$(gofmt -l */) && [ -z "$$unformatted" ] || { echo "Run gofmt -w on:" $$unformatted; exit 1; }
	go vet ./...
	go vet -tags widgets ./...
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	$(GOLANGCI) run ./...

# Type-checks the scripts that run in pages. It needs Node, so lint leaves it out.
lint-js: $(TSC)
	$(TSC) -p cdp/js

.cache/golangci-lint-%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

.cache/typescript-%/node_modules/.bin/tsc:
	@$(SETUP) node
	npm install --prefix .cache/typescript-$* --no-save --no-audit --no-fund typescript@$*
