# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: the metrics stop
    interval: 1m
    input_series:
      - {series: 'labelwire_stage_lag{stage="parse"}', values: 0+0x10 stale}
    alert_rule_test:
      - {alertname: LabelwireDown, eval_time: 13m}
      - alertname: LabelwireDown
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No labelwire process is reporting, or none can reach Postgres."}

  - name: polls stop, and a gap stays open
    interval: 1m
    input_series:
      - {series: 'labelwire_poll_age_seconds{instance="a"}', values: 0+60x400}
      - {series: 'labelwire_poll_age_seconds{instance="b"}', values: 0+60x400}
      - {series: labelwire_poll_gaps, values: 2+0x400}
    alert_rule_test:
      - {alertname: LabelwirePollStale, eval_time: 3h}
      - alertname: LabelwirePollStale
        eval_time: 3h10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: DailyMed has not been polled successfully for over 3 hours. Changes may be going unseen.}
      - {alertname: LabelwirePollGaps, eval_time: 5h}
      - alertname: LabelwirePollGaps
        eval_time: 6h5m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Versions that DailyMed lists and would not serve: 2."}

  - name: Kafka is away for a moment, and then for good
    interval: 1m
    input_series:
      - {series: labelwire_outbox_age_seconds, values: 0 60 130 0 0+60x10}
    alert_rule_test:
      - {alertname: LabelwireOutboxStuck, eval_time: 2m}
      - alertname: LabelwireOutboxStuck
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Events are not reaching Kafka.}

  - name: detect has no worker, upsert is paused, embed and retrieve are busy, and parse is idle
    interval: 1m
    input_series:
      - {series: 'labelwire_stage_lag{stage="detect"}', values: 1+0x40}
      - {series: 'labelwire_stage_lag{stage="upsert"}', values: 5+0x40}
      - {series: 'labelwire_stage_events_total{stage="upsert",outcome="applied"}', values: 7+0x40}
      - {series: 'labelwire_stage_lag{stage="embed"}', values: 90000-10x40}
      - {series: 'labelwire_stage_events_total{stage="embed",outcome="applied"}', values: 0+10x40}
      - {series: 'labelwire_stage_lag{stage="retrieve",instance="a"}', values: 1500+0x40}
      - {series: 'labelwire_stage_lag{stage="retrieve",instance="b"}', values: 1500+0x40}
      - {series: 'labelwire_stage_events_total{stage="retrieve",outcome="applied"}', values: 0+10x40}
      - {series: 'labelwire_stage_lag{stage="parse"}', values: 0+0x40}
    alert_rule_test:
      - {alertname: LabelwireStageStalled, eval_time: 8m}
      - alertname: LabelwireStageStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, stage: detect}
            exp_annotations: {summary: detect has work and is finishing none.}
          - exp_labels: {severity: critical, stage: upsert}
            exp_annotations: {summary: upsert has work and is finishing none.}
      - {alertname: LabelwireLagHigh, eval_time: 25m}
      - alertname: LabelwireLagHigh
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, stage: retrieve}
            exp_annotations: {summary: retrieve is 1500 events behind.}

  - name: a dead letter is redriven
    interval: 1m
    input_series:
      - {series: 'labelwire_dead_letters{stage="detect"}', values: 0 1 1 1 0 0}
    alert_rule_test:
      - alertname: LabelwireDeadLetters
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, stage: detect}
            exp_annotations: {summary: "Events that detect could not handle: 1."}
      - {alertname: LabelwireDeadLetters, eval_time: 5m}

  - name: one webhook fails, and another is only paused
    interval: 1m
    input_series:
      - {series: 'labelwire_webhook_deliveries{webhook="desk",state="retrying"}', values: 3+0x40 0+0x10}
      - {series: 'labelwire_webhook_deliveries{webhook="desk",state="failed"}', values: 0+0x40 3+0x10}
      - {series: 'labelwire_webhook_deliveries{webhook="chat",state="waiting"}', values: 9+0x50}
    alert_rule_test:
      - {alertname: LabelwireDeliveriesRetrying, eval_time: 20m}
      - alertname: LabelwireDeliveriesRetrying
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, webhook: desk}
            exp_annotations: {summary: The webhook desk has been refusing changes for 30 minutes.}
      - {alertname: LabelwireDeliveriesFailed, eval_time: 35m}
      - alertname: LabelwireDeliveriesFailed
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical, webhook: desk}
            exp_annotations: {summary: "Changes that were given up for the webhook desk: 3."}

  - name: refusals go from a steady 40% to 90%
    interval: 1m
    input_series:
      - {series: 'labelwire_answers_total{status="validated"}', values: 0+6x300 1801+1x60}
      - {series: 'labelwire_answers_total{status="refused"}', values: 0+4x300 1209+9x60}
    alert_rule_test:
      - {alertname: LabelwireRefusalsJumped, eval_time: 5h}
      - alertname: LabelwireRefusalsJumped
        eval_time: 6h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The share of questions that are refused is over 25 points above the day before's.}

  - name: the few questions of a quiet night are all refused
    interval: 1m
    input_series:
      - {series: 'labelwire_answers_total{status="validated"}', values: 0+6x200 1200+0x160}
      - {series: 'labelwire_answers_total{status="refused"}', values: 0+0x320 3+0x40}
    alert_rule_test:
      - {alertname: LabelwireRefusalsJumped, eval_time: 6h}

  - name: a recall and a change wait
    interval: 1m
    input_series:
      - {series: labelwire_recall_oldest_seconds, values: 0+60x30}
      - {series: 'labelwire_stage_oldest_seconds{stage="detect"}', values: 0+60x30}
      - {series: 'labelwire_stage_oldest_seconds{stage="embed"}', values: 0+60x30}
    alert_rule_test:
      - {alertname: LabelwireRecallLate, eval_time: 14m}
      - alertname: LabelwireRecallLate
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "An answer has been outdated for 15 minutes, and is not yet recalled."}
      - alertname: LabelwireChangesLate
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical, stage: detect}
            exp_annotations: {summary: A new version has waited for detect for 15 minutes.}
