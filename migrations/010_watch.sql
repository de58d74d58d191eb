-- +goose Up

CREATE TABLE watchlists (
    name       text PRIMARY KEY,
    category   text NOT NULL,
    sections   text[] NOT NULL DEFAULT '{}',
    terms      text[] NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Items are kept as they were typed and resolved at each use, so they take in labels that are loaded later.
CREATE TABLE watch_items (
    watchlist text NOT NULL REFERENCES watchlists ON DELETE CASCADE,
    kind      text NOT NULL,
    value     text NOT NULL
);
CREATE UNIQUE INDEX watch_items_once ON watch_items (watchlist, kind, lower(value));

-- Catalogue keys that a set lost with a new version. Without them, the version that renames a labeler or drops
-- an NDC would take its label off the watchlist, unannounced.
CREATE TABLE watch_former_keys (
    key    text COLLATE "C",
    set_id text,
    PRIMARY KEY (key, set_id)
);

CREATE TABLE webhooks (
    name           text PRIMARY KEY,
    url            text NOT NULL,
    format         text NOT NULL,
    watchlist      text REFERENCES watchlists,
    category       text NOT NULL,
    secret         text NOT NULL,
    -- After a rotation, deliveries are signed with both secrets for a while.
    old_secret     text NOT NULL DEFAULT '',
    old_secret_end timestamptz NOT NULL DEFAULT 'epoch',
    paused         boolean NOT NULL DEFAULT false,
    -- Nothing is sent before this time: a process is sending, or the endpoint asked for a rest.
    busy_until     timestamptz NOT NULL DEFAULT 'epoch',
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE webhook_deliveries (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook    text NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    message_id text NOT NULL,
    type       text NOT NULL,
    change_id  text NOT NULL,
    body       bytea NOT NULL,
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
    -- Its place in the retry schedule, which a redelivery starts again.
    tries      integer NOT NULL DEFAULT 0,
    due_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The last attempt found the endpoint down, so any other delivery's success is reason to try at once.
    unreached  boolean NOT NULL DEFAULT false,
    attempts   jsonb NOT NULL DEFAULT '[]',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (webhook, message_id)
);
CREATE INDEX webhook_deliveries_open ON webhook_deliveries (webhook, state, due_at) WHERE state <> 'delivered';
