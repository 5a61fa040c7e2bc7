.PHONY: demo build release web test faults generate lint

# If npm fails the demo goes on without the app, and its playground loads its libraries from a CDN.
demo:
	-@if command -v npm >/dev/null; then $(MAKE) --no-print-directory web; fi
	go run . --demo

# Run `make web` first for the app, and a playground that works offline.
build:
	CGO_ENABLED=0 go build -trimpath -o pethome .

VERSION ?= $(shell git describe --tags --always --dirty)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Archives with the pages inside, and their checksums, in release/. Needs Node.js, and zip for Windows.
release: web
	deploy/release.sh '$(VERSION)' release $(TARGETS)

# Puts the app and the playground's pinned libraries where the next build embeds them. Needs Node.js.
web: web/app/node_modules
	cd web/app && npm run --silent build
	node web/fetch-libraries.mjs

test:
	go test ./...

# Needs redis-server, and PETHOME_DATABASE_URL, PETHOME_REDIS_URL and PETHOME_AMQP_URL. See docs/faults.md.
FAULTS ?= 200
SEED ?= 20270310
faults:
	@: $${PETHOME_DATABASE_URL:?} $${PETHOME_REDIS_URL:?} $${PETHOME_AMQP_URL:?}
	redis-server --version
	go test ./internal/cluster -run TestFaults -count=1 -v -timeout 1h -faults $(FAULTS) -seed $(SEED)

generate:
	go generate ./...

# Needs golangci-lint and Node.js.
lint: e2e/node_modules web/app/node_modules
	go vet ./...
	golangci-lint run
	cd e2e && npm run --silent lint
	cd web/app && npm run --silent lint

%/node_modules: %/package-lock.json
	cd $* && npm ci
	@touch $@
