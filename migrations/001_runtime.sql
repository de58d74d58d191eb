-- +goose Up

-- Records that are committed and not yet on the broker.
CREATE TABLE outbox (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic      text NOT NULL,
    key        bytea,
    headers    jsonb NOT NULL,
    value      bytea,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

-- One row for each event that a stage has still to handle. The stage deletes it in the transaction that applies
-- the event, so a repeat finds nothing to do, and an event that the broker lost can be sent again from here.
CREATE TABLE tasks (
    id             bigint GENERATED ALWAYS AS IDENTITY,
    stage          text NOT NULL,
    event_id       text NOT NULL,
    correlation_id text NOT NULL,
    state          text NOT NULL CHECK (state IN ('held', 'sent', 'dead')),
    pace           smallint NOT NULL DEFAULT 0,
    topic          text NOT NULL,
    key            bytea,
    headers        jsonb NOT NULL,
    value          bytea,
    changed_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    error          text,
    failing_since  timestamptz,
    PRIMARY KEY (stage, event_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
CREATE INDEX tasks_queue ON tasks (stage, state, pace, id);
CREATE INDEX tasks_correlation ON tasks (correlation_id);

-- When some process last said that it runs each stage.
CREATE UNLOGGED TABLE workers (
    stage   text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- Public events, for subscribers that have no Kafka. The relay sets seq after the commit, so it has no holes.
CREATE TABLE feed (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    seq        bigint UNIQUE,
    topic      text NOT NULL,
    event_id   text NOT NULL,
    type       text NOT NULL,
    key        bytea,
    headers    jsonb NOT NULL DEFAULT '[]',
    value      json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX feed_unnumbered ON feed (id) WHERE seq IS NULL;

-- body is the exact text that is hashed. The relay sets seq and hash.
CREATE TABLE audit (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    seq     bigint UNIQUE,
    subject text NOT NULL,
    body    text NOT NULL,
    hash    text
);
CREATE INDEX audit_subject ON audit (subject);
CREATE INDEX audit_unsealed ON audit (id) WHERE seq IS NULL;

-- Text that may hold patient details. Its salted hash is in the record's body, so it can be erased.
CREATE TABLE audit_private (
    audit_id   bigint PRIMARY KEY REFERENCES audit,
    salt       text NOT NULL,
    body       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- +goose StatementBegin
CREATE FUNCTION audit_is_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.seq IS NULL AND (NEW.id, NEW.subject, NEW.body) = (OLD.id, OLD.subject, OLD.body) THEN
        RETURN NEW;
    END IF;
    RAISE EXCEPTION 'the audit trail is append-only';
END $$;
-- +goose StatementEnd
CREATE TRIGGER audit_rows BEFORE UPDATE OR DELETE ON audit FOR EACH ROW EXECUTE FUNCTION audit_is_append_only();
CREATE TRIGGER audit_table BEFORE TRUNCATE ON audit EXECUTE FUNCTION audit_is_append_only();
