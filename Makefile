GOLANGCI_VERSION := 2.12.2
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
TYPESCRIPT_VERSION := 5.9.3
GOLANGCI ?= .cache/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
# Its cache holds paths, so one that another checkout has filled gives false findings.
LINT_CACHE := GOLANGCI_LINT_CACHE="$(CURDIR)/.cache/golangci-lint"
TSC := .cache/typescript-$(TYPESCRIPT_VERSION)/node_modules/.bin/tsc

APIDIFF := .cache/apidiff-$(APIDIFF_VERSION)/apidiff
API := internal/dev/released/testdata/api

SETUP := sh .ci/setup
# The race detector needs cgo, and cgo needs a C compiler.
RACE = $(shell [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null && echo -race)
# Tests and lint share one set of flags, and so compile everything once. Unoptimised,
# the model SDKs compile minutes sooner.
SHARED = GOFLAGS="$(RACE) '-gcflags=github.com/anthropics/...=-N -l' '-gcflags=github.com/openai/...=-N -l'"
# The compiler and the linters spend much of their time collecting garbage otherwise.
ROOMY := GOGC=400 GOMEMLIMIT=3GiB
TEST_BINARY := .cache/test/axwright$(shell go env GOEXE)
# The packages whose tests start a browser.
BROWSER_TESTS := go test -count=1 -timeout 20m ./cdp/... ./pool/... ./internal/dev/e2e/...
# These start first, and three packages run at once, so that no core idles while tests wait.
LONGEST := $(addprefix ./internal/dev/e2e/,seeing contract acting speed service faults)
# What test-quick leaves out, and the tests that it runs of those.
NEED_BROWSER := cdp|cdp/launch|pool|internal/dev/released|internal/dev/e2e/.*
QUICK_TESTS := Demo|ToolList|Refs|FormTools|Batch
# The checks that need more than Chrome, or more time than make test has.
TAGS := apps,widgets,bundlers,compat,clients,replay,soak,deploy
CHECK := go test -count=1 -timeout 30m -v -tags
SUDO = $(shell [ "$$(id -u)" = 0 ] || echo sudo)

.PHONY: build demo release test-binary test test-quick test-browsers test-apps test-audit test-widgets test-bundlers test-clients test-replay test-release test-image test-deploy \
	compat bench load soak docs api api-check linter lint lint-js

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/axwright$(shell go env GOEXE) ./cmd/axwright

demo: build
	@$(SETUP) browser
	bin/axwright demo

# TARGETS="linux/amd64" builds fewer than all six.
release:
	go run ./internal/dev/release -targets "$(TARGETS)"

test-binary:
	$(ROOMY) $(SHARED) go build -ldflags=-w -o $(TEST_BINARY) ./cmd/axwright

test: test-binary
	@$(SETUP) browser xvfb desktop manual pytest
	@[ -n "$(RACE)" ] || echo "No C compiler or no cgo: testing without the race detector."
	AXWRIGHT_TEST_BINARY="$(CURDIR)/$(TEST_BINARY)" $(SHARED) go test -p 3 -vet=off -count=1 -timeout 20m $(LONGEST) ./...

# It has the flags of build, so that the two compile everything once.
test-quick: export CGO_ENABLED = 0
test-quick: export AXWRIGHT_TEST_BINARY = $(CURDIR)/bin/axwright$(shell go env GOEXE)
test-quick: build
	@$(SETUP) browser
	go test -trimpath -vet=off $$(go list ./... | grep -Ev '/($(NEED_BROWSER))$$')
	go test -trimpath -vet=off -count=1 -run '^Test($(QUICK_TESTS))$$' ./internal/dev/e2e/contract

test-browsers:
	@$(SETUP) chromium headless-shell xvfb desktop manual pytest
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium-headless-shell)" $(BROWSER_TESTS)
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium)" $(BROWSER_TESTS)
	AXWRIGHT_TEST_BROWSER="$$(command -v chromium)" AXWRIGHT_TEST_HEADED=1 \
		xvfb-run -a -s '-noreset -screen 0 1920x1080x24' $(BROWSER_TESTS)

test-apps: build
	@$(SETUP) chromium headless-shell xvfb desktop node django git micromamba
	$(CHECK) apps -skip 'Audit|Vitals' ./internal/dev/apps

test-audit: build
	@$(SETUP) headless-shell node django git micromamba
	$(CHECK) apps -run 'Audit|Vitals' ./internal/dev/apps

test-widgets: build
	@$(SETUP) browser node
	$(CHECK) widgets ./internal/dev/widgets

test-bundlers:
	@$(SETUP) browser node
	$(CHECK) bundlers ./internal/dev/bundlers

test-clients:
	@$(SETUP) browser node
	$(CHECK) clients -run Clients ./internal/dev/e2e/service

test-replay:
	@$(SETUP) browser node
	$(CHECK) replay -run 'Hundred|Exported' ./internal/dev/e2e/scenarios

test-release: build
	@$(SETUP) browser node ruby unzip
	AXWRIGHT_TEST_BINARY="$(CURDIR)/bin/axwright" $(CHECK) deploy -run TestRelease ./internal/dev/release ./internal/dev/deploytest

test-image:
	$(SUDO) env CJK=$(CJK) sh deploy/image/gather.sh install base
	$(SUDO) env CJK=$(CJK) sh deploy/image/gather.sh install browser
	$(SUDO) env "PATH=$$PATH" CJK=$(CJK) $(CHECK) deploy -run TestImage ./internal/dev/deploytest

test-deploy: .cache/deploy-tools/bin/promtool
	@$(SETUP) browser haproxy
	PATH="$$PATH:/usr/sbin:$(CURDIR)/$(<D)" $(CHECK) deploy -run TestDeploy ./internal/dev/deploytest ./internal/report

compat: build
	@$(SETUP) browser headless-shell node django git micromamba
	$(CHECK) compat ./internal/dev/compat
	$(CHECK) apps,compat ./internal/dev/apps -run TestSelectors

bench: build
	@$(SETUP) browser manual node
	go run ./internal/dev/bench

load: build
	@$(SETUP) browser node
	go run ./internal/dev/load

# The length of the mixed run.
SOAK_TIME ?= 1h
soak:
	@$(SETUP) browser
	SOAK_TIME=$(SOAK_TIME) $(CHECK) soak -timeout 0 -p 1 -run 'Flood|Soak' ./internal/dev/e2e/faults ./internal/dev/e2e/service

docs:
	go test ./tools ./cmd/axwright -run TestReference -update

# Stores today's public API, without the paths of the checkout. api-check fails on a change that breaks what is stored.
api: $(APIDIFF)
	for package in $$(go list ./... | cut -d/ -f4- | grep -Ev '^cmd/|(^|/)internal(/|$$)'); do \
		mkdir -p $(API)/$$package && CGO_ENABLED=0 GOFLAGS=-trimpath $(APIDIFF) -w $(API)/$$package/export ./$$package || exit 1; \
	done

api-check: $(APIDIFF)
	@all=$$(cd $(API) && find . -name export) && for stored in $$all; do \
		broken=$$($(ROOMY) $(SHARED) $(APIDIFF) -incompatible $(API)/$$stored $${stored%/*}) && [ -z "$$broken" ] || \
			{ echo "$${stored%/*}: $$broken"; exit 1; }; \
	done

linter: $(GOLANGCI)

lint: linter
	@unformatted=$$(gofmt -l */) && [ -z "$$unformatted" ] || { echo "Run gofmt -w on:" $$unformatted; exit 1; }
	$(ROOMY) $(SHARED) go vet -tags $(TAGS) ./...
	$(ROOMY) $(SHARED) $(LINT_CACHE) $(GOLANGCI) run --build-tags $(TAGS) ./...

# Type-checks the scripts that run in pages. It needs Node, so lint leaves it out.
lint-js: $(TSC)
	for project in $$(git ls-files '*tsconfig.json'); do $(TSC) -p $$project || exit 1; done

# Compiling it takes minutes, so conda-forge's build comes first.
.cache/golangci-lint-%/bin/golangci-lint:
	command -v micromamba >/dev/null && micromamba create -q -y -p "$(CURDIR)/.cache/golangci-lint-$*" -c conda-forge golangci-lint=$* || \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*

.cache/apidiff-%/apidiff:
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff@$*

.cache/deploy-tools/bin/promtool: internal/dev/deploytest/tools.sh
	sh internal/dev/deploytest/tools.sh .cache/deploy-tools

.cache/typescript-%/node_modules/.bin/tsc:
	@$(SETUP) node
	npm install --prefix .cache/typescript-$* --no-save --no-audit --no-fund typescript@$*
