.PHONY: demo build web test generate lint

# Without the libraries the playground loads them from a CDN, so the demo goes on if npm fails.
demo:
	-@if command -v npm >/dev/null; then $(MAKE) --no-print-directory web; fi
	go run . --demo

# Run `make web` first for a playground that works offline.
build:
	CGO_ENABLED=0 go build -trimpath -o pethome .

# Puts the playground's pinned libraries where the next build embeds them. Needs Node.js.
web:
	node web/fetch-libraries.mjs

test:
	go test ./...

generate:
	go generate ./...

# Needs golangci-lint and Node.js.
lint: e2e/node_modules
	go vet ./...
	golangci-lint run
	cd e2e && npm run --silent lint

e2e/node_modules: e2e/package-lock.json
	cd e2e && npm ci
	@touch $@
