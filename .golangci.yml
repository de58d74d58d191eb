version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, unconvert]
  settings:
    depguard:
      rules:
        consumers-stay-apart:
          files: ["**/consumers/**", "!$test"]
          deny:
            - pkg: github.com/labelwire/labelwire/consumers
              desc: consumers talk through topics, never directly
        domain-has-no-io:
          files:
            - "**/internal/spl/*.go"
            - "**/internal/chunk/*.go"
            - "**/internal/redline/*.go"
            - "**/internal/question/*.go"
            - "**/internal/evidence/*.go"
            - "**/internal/guideline/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/jackc/pgx, desc: domain packages hold no database code}
            - {pkg: github.com/segmentio/kafka-go, desc: domain packages hold no broker code}
            - {pkg: net/http, desc: domain packages hold no HTTP code}
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
