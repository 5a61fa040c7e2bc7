version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, nilerr, revive, rowserrcheck, unconvert, unparam]
  settings:
    # Imports run one way: each layer may use the standard library, other modules and the layers below it.
    depguard:
      rules:
        leaves:
          files: ["**/internal/platform/id/**", "**/internal/platform/money/**", "!$test"]
          list-mode: lax
          deny: &ours [{pkg: github.com/pet-home/pethome, desc: imports run one way}]
        platform:
          files: ["**/internal/platform/**", "**/internal/transport/**", "**/worker/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/migrations
        inbox-media-wordfilter:
          files: ["**/internal/inbox/**", "**/internal/media/**", "**/internal/wordfilter/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/media/
        account:
          files: ["**/internal/account/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
        wallet-store:
          files: ["**/internal/wallet/**", "**/internal/store/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
        catalog-payment:
          files: ["**/internal/catalog/**", "**/internal/payment/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/payment/
        order:
          files: ["**/internal/order/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/catalog
            - github.com/pet-home/pethome/internal/payment
        chat-community-cart:
          files: ["**/internal/chat/**", "**/internal/community/**", "**/internal/cart/**", "**/internal/adoption/**", "**/internal/flashsale/**", "**/internal/appointment/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/catalog
            - github.com/pet-home/pethome/internal/payment
            - github.com/pet-home/pethome/internal/order
        dispute:
          files: ["**/internal/dispute/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/catalog
            - github.com/pet-home/pethome/internal/payment
            - github.com/pet-home/pethome/internal/order
            - github.com/pet-home/pethome/internal/chat
            - github.com/pet-home/pethome/internal/community
            - github.com/pet-home/pethome/internal/cart
            - github.com/pet-home/pethome/internal/adoption
            - github.com/pet-home/pethome/internal/flashsale
            - github.com/pet-home/pethome/internal/appointment
        report-moderation:
          files: ["**/internal/report/**", "**/internal/moderation/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/catalog
            - github.com/pet-home/pethome/internal/payment
            - github.com/pet-home/pethome/internal/order
            - github.com/pet-home/pethome/internal/chat
            - github.com/pet-home/pethome/internal/community
            - github.com/pet-home/pethome/internal/cart
            - github.com/pet-home/pethome/internal/adoption
            - github.com/pet-home/pethome/internal/flashsale
            - github.com/pet-home/pethome/internal/appointment
            - github.com/pet-home/pethome/internal/dispute
            - github.com/pet-home/pethome/internal/report/
        spreadsheet-takeout-backup:
          files: ["**/internal/spreadsheet/**", "**/internal/takeout/**", "**/internal/backup/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/pet-home/pethome/ent
            - github.com/pet-home/pethome/internal/platform
            - github.com/pet-home/pethome/migrations
            - github.com/pet-home/pethome/internal/inbox
            - github.com/pet-home/pethome/internal/media
            - github.com/pet-home/pethome/internal/wordfilter
            - github.com/pet-home/pethome/internal/account
            - github.com/pet-home/pethome/internal/wallet
            - github.com/pet-home/pethome/internal/store
            - github.com/pet-home/pethome/internal/catalog
            - github.com/pet-home/pethome/internal/payment
            - github.com/pet-home/pethome/internal/order
            - github.com/pet-home/pethome/internal/chat
            - github.com/pet-home/pethome/internal/community
            - github.com/pet-home/pethome/internal/cart
            - github.com/pet-home/pethome/internal/adoption
            - github.com/pet-home/pethome/internal/flashsale
            - github.com/pet-home/pethome/internal/appointment
            - github.com/pet-home/pethome/internal/dispute
            - github.com/pet-home/pethome/internal/report
            - github.com/pet-home/pethome/internal/moderation
            - github.com/pet-home/pethome/internal/spreadsheet/
            - github.com/pet-home/pethome/internal/backup/
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # Methods that implement a generated interface are described by the schema.
      - {path: ^(graph|ent/schema)/, linters: [revive], text: "exported: exported method"}
      # So are the aliases that give its payloads and connections their names.
      - {path: ^graph/internal/model/model.go, linters: [revive], text: "exported: comment on exported type"}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports: {local-prefixes: [github.com/pet-home/pethome]}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
