-- +goose Up

-- A change that an earlier release recorded has null headlines until it is rated, and meanwhile the highest importance that its category allows.
ALTER TABLE changes ADD importance text NOT NULL DEFAULT 'major', ADD headlines jsonb;
UPDATE changes SET importance = CASE category WHEN 'other' THEN 'minor' ELSE 'nothing' END, headlines = '[]' WHERE category NOT IN ('safety', 'use');
CREATE INDEX changes_unrated ON changes (day) WHERE headlines IS NULL;
CREATE INDEX changes_by_importance ON changes (
    (CASE importance WHEN 'major' THEN '2' WHEN 'minor' THEN '1' ELSE '0' END || lpad(severity::text, 3, '0') || fingerprint || step)) WHERE NOT split;
CREATE INDEX changes_split_of_set ON changes (set_id) WHERE split;

ALTER TABLE change_reviews ADD key_name text NOT NULL DEFAULT '';

-- The latest stands. One without an assignee takes the change back.
CREATE TABLE change_assignments (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    change_id  text NOT NULL REFERENCES changes,
    assignee   text NOT NULL,
    due        text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX change_assignments_of_change ON change_assignments (change_id, id);

ALTER TABLE watchlists ADD importance text NOT NULL DEFAULT '';

ALTER TABLE webhooks
    ADD importance text NOT NULL DEFAULT '',
    ADD digest text NOT NULL DEFAULT '' CHECK (digest IN ('', 'daily', 'weekly')),
    -- The last day that a queued digest covers.
    ADD digest_through date NOT NULL DEFAULT (now() AT TIME ZONE 'UTC')::date - 1;
ALTER TABLE webhook_deliveries ADD title text NOT NULL DEFAULT '';

-- Set together, for a gap that someone has accepted. It is still tried.
ALTER TABLE poll_items ADD accepted_at timestamptz, ADD accepted_by text NOT NULL DEFAULT '', ADD accepted_for text NOT NULL DEFAULT '';
