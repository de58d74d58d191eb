-- +goose Up

-- A secret has 256 random bits, so a fast hash is enough. Revoked keys stay, because the audit trail names them.
CREATE TABLE api_keys (
    id          text PRIMARY KEY,
    name        text NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    scope       text NOT NULL CHECK (scope IN ('read', 'ask', 'admin')),
    rate_limit  integer NOT NULL CHECK (rate_limit > 0),
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    revoked_at  timestamptz
);
CREATE UNIQUE INDEX api_keys_name ON api_keys (name) WHERE revoked_at IS NULL;

-- Browsers that have signed in with a key.
CREATE TABLE sign_ins (
    token_hash bytea PRIMARY KEY,
    key_id     text NOT NULL REFERENCES api_keys,
    expires_at timestamptz NOT NULL
);

-- Requests that came with an Idempotency-Key. While one runs, status is null and its server pushes expires_at on.
CREATE TABLE idempotent_requests (
    id          text PRIMARY KEY,
    attempt     text NOT NULL,
    expires_at  timestamptz NOT NULL,
    fingerprint bytea,
    status      integer,
    header      jsonb,
    body        bytea
);
CREATE INDEX idempotent_requests_expiry ON idempotent_requests (expires_at);

ALTER TABLE questions ADD COLUMN erased_at timestamptz;

CREATE INDEX feed_topic ON feed (topic, seq);
