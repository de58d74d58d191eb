version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, unconvert]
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
            - "**/internal/label/spl/*.go"
            - "**/internal/label/chunk/*.go"
            - "**/internal/change/redline/*.go"
            - "**/internal/ask/plan/*.go"
            - "**/internal/ask/rank/*.go"
            - "**/internal/guideline/{clinical,criteria,edition,casefacts,intent,triage}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/jackc/pgx, desc: domain packages hold no database code}
            - {pkg: github.com/segmentio/kafka-go, desc: domain packages hold no broker code}
            - {pkg: net/http, desc: domain packages hold no HTTP code}
    forbidigo:
      analyze-types: true
      forbid:
        # This matches pgx's functions, and the methods of a pool, a connection or a transaction.
        - pattern: '^(pgx|\w+\.\w+)\.Begin(Tx)?(Func)?$'
          msg: use postgres.InTx or one of its variants, since a bare transaction has no idle timeout
    staticcheck:
      # The QF checks offer rewrites of taste, and find no faults.
      checks: [all, "-QF*", -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
