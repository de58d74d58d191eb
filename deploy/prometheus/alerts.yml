# docs/operations.md says what to do for each alert.
# Every process reports the same gauges, from Postgres, so they are combined with max. Counters are summed.
groups:
  - name: labelwire
    rules:
      - alert: LabelwireDown
        expr: absent(labelwire_stage_lag)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No labelwire process is reporting, or none can reach Postgres.

      - alert: LabelwirePollStale
        expr: max(labelwire_poll_age_seconds) > 3 * 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: DailyMed has not been polled successfully for over 3 hours. Changes may be going unseen.

      - alert: LabelwirePollGaps
        expr: max(labelwire_poll_gaps) > 0
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "Versions that DailyMed lists and would not serve: {{ $value }}."

      - alert: LabelwireOutboxStuck
        expr: max(labelwire_outbox_age_seconds) > 120
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Events are not reaching Kafka.

      - alert: LabelwireStageStalled
        expr: |
          max by (stage) (labelwire_stage_lag) > 0
          unless sum by (stage) (rate(labelwire_stage_events_total[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} has work and is finishing none."

      # Nothing urgent waits for embed, which is behind for days after a large load.
      - alert: LabelwireLagHigh
        expr: max by (stage) (labelwire_stage_lag{stage!="embed"}) > 1000
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} is {{ $value }} events behind."

      - alert: LabelwireRecallLate
        expr: max(labelwire_recall_oldest_seconds) > 600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An answer has been outdated for 15 minutes, and is not yet recalled.

      - alert: LabelwireChangesLate
        expr: max by (stage) (labelwire_stage_oldest_seconds{stage=~"detect|notify|recheck"}) > 600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "A new version has waited for {{ $labels.stage }} for 15 minutes."

      - alert: LabelwireDeadLetters
        expr: max by (stage) (labelwire_dead_letters) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Events that {{ $labels.stage }} could not handle: {{ $value }}."

      - alert: LabelwireDeliveriesRetrying
        expr: max by (webhook) (labelwire_webhook_deliveries{state="retrying"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The webhook {{ $labels.webhook }} has been refusing changes for 30 minutes."

      - alert: LabelwireDeliveriesFailed
        expr: max by (webhook) (labelwire_webhook_deliveries{state="failed"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Changes that were given up for the webhook {{ $labels.webhook }}: {{ $value }}."

      # The last hour against the day before it. A few questions prove nothing, and neither does a first day.
      - alert: LabelwireRefusalsJumped
        expr: |
          sum(increase(labelwire_answers_total{status="refused"}[1h])) / sum(increase(labelwire_answers_total[1h]))
            - sum(increase(labelwire_answers_total{status="refused"}[1d] offset 1h)) / sum(increase(labelwire_answers_total[1d] offset 1h))
            > 0.25
          and sum(increase(labelwire_answers_total[1h])) >= 20
          and sum(increase(labelwire_answers_total[1d] offset 1h)) >= 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The share of questions that are refused is over 25 points above the day before's.
