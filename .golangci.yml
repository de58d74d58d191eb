version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, importas, misspell, nilerr, unconvert]
  settings:
    depguard:
      rules:
        # A group may import itself, the groups above it, and schemas. Tests may start the whole app.
        platform:
          list-mode: lax
          files: ["**/internal/platform/**", "!$test"]
          allow: [&platform github.com/labelwire/labelwire/internal/platform/, &schemas github.com/labelwire/labelwire/schemas, github.com/labelwire/labelwire/migrations]
          deny: &others [{pkg: github.com/labelwire/labelwire/, desc: a group imports only the groups above it in docs/architecture.md}]
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          allow: [*platform, &text github.com/labelwire/labelwire/internal/text/, *schemas]
          deny: *others
        label:
          list-mode: lax
          files: ["**/internal/label/**", "!$test"]
          allow: [*platform, *text, &label github.com/labelwire/labelwire/internal/label/, *schemas, &topics github.com/labelwire/labelwire/topics]
          deny: *others
        semantic:
          list-mode: lax
          files: ["**/internal/semantic/**", "!$test"]
          allow: [*platform, *text, *label, &semantic github.com/labelwire/labelwire/internal/semantic/, *schemas, *topics]
          deny: *others
        change:
          list-mode: lax
          files: ["**/internal/change/**", "!$test"]
          allow: [*platform, *text, *label, *semantic, &change github.com/labelwire/labelwire/internal/change/, *schemas, *topics]
          deny: *others
        ask:
          list-mode: lax
          files: ["**/internal/ask/**", "!$test"]
          allow: [*platform, *text, *label, *semantic, *change, &ask github.com/labelwire/labelwire/internal/ask/, *schemas, *topics]
          deny: *others
        guideline:
          list-mode: lax
          files: ["**/internal/guideline/**", "!$test"]
          allow: [*platform, *text, *label, *semantic, *change, *ask, &guideline github.com/labelwire/labelwire/internal/guideline, *schemas, *topics]
          deny: *others
        topics:
          list-mode: lax
          files: ["**/topics/*.go", "!$test"]
          allow: [*platform, *schemas]
          deny: *others
        consumers-stay-apart:
          files: ["**/consumers/**", "!$test"]
          deny:
            - pkg: github.com/labelwire/labelwire/consumers
              desc: consumers talk through topics, never directly
        # Domain packages import only each other, so no database, broker or HTTP code reaches them by any path.
        domain-has-no-io:
          list-mode: lax
          files:
            - "**/internal/text/**"
            - "**/internal/platform/apierr/*.go"
            - "**/internal/label/{archive,chunk,drug,loinc,samples,spl}/*.go"
            - "**/internal/change/{news,redline,uptake,wording}/*.go"
            - "**/internal/ask/{corpus,gate,learn,plan,quote,rank,tagger}/*.go"
            - "**/internal/guideline/{assertion,casefacts,casetagger,clinical,criteria,edition,emergency,intent,lookup,triage}/*.go"
            - "**/internal/guideline/*.go"
            - "!$test"
          allow:
            - *schemas
            - *text
            - github.com/labelwire/labelwire/internal/platform/apierr
            - github.com/labelwire/labelwire/internal/label/archive
            - github.com/labelwire/labelwire/internal/label/chunk
            - github.com/labelwire/labelwire/internal/label/drug
            - github.com/labelwire/labelwire/internal/label/loinc
            - github.com/labelwire/labelwire/internal/label/samples
            - github.com/labelwire/labelwire/internal/label/spl
            - github.com/labelwire/labelwire/internal/change/news
            - github.com/labelwire/labelwire/internal/change/redline
            - github.com/labelwire/labelwire/internal/change/uptake
            - github.com/labelwire/labelwire/internal/change/wording
            - github.com/labelwire/labelwire/internal/ask/corpus
            - github.com/labelwire/labelwire/internal/ask/gate
            - github.com/labelwire/labelwire/internal/ask/plan
            - github.com/labelwire/labelwire/internal/ask/quote
            - github.com/labelwire/labelwire/internal/ask/rank
            - github.com/labelwire/labelwire/internal/ask/tagger
            - github.com/labelwire/labelwire/internal/guideline/assertion
            - github.com/labelwire/labelwire/internal/guideline/casefacts
            - github.com/labelwire/labelwire/internal/guideline/casetagger
            - github.com/labelwire/labelwire/internal/guideline/clinical
            - github.com/labelwire/labelwire/internal/guideline/criteria
            - github.com/labelwire/labelwire/internal/guideline/edition
            - github.com/labelwire/labelwire/internal/guideline/emergency
            - github.com/labelwire/labelwire/internal/guideline/intent
            - github.com/labelwire/labelwire/internal/guideline/lookup
            - github.com/labelwire/labelwire/internal/guideline/triage
          deny:
            - {pkg: github.com/labelwire/labelwire/, desc: domain packages import only other domain packages}
            - {pkg: github.com/jackc, desc: domain packages hold no database code}
            - {pkg: database/sql, desc: domain packages hold no database code}
            - {pkg: github.com/qdrant, desc: domain packages hold no database code}
            - {pkg: github.com/segmentio/kafka-go, desc: domain packages hold no broker code}
            - {pkg: github.com/twmb, desc: domain packages hold no broker code}
            - {pkg: net/http, desc: domain packages hold no HTTP code}
    importas:
      alias:
        - {pkg: github.com/labelwire/labelwire/internal/label/store, alias: labelstore}
        - {pkg: github.com/labelwire/labelwire/internal/change/store, alias: changestore}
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
