-- +goose Up

-- In these tables the date 0001-01-01 means "no date", which as a lower bound is "from the beginning".

-- What each scope ("all", "drug:lisinopril") has been listed for without a break, by DailyMed's publication days.
CREATE TABLE poll_scopes (
    scope   text PRIMARY KEY,
    since   date NOT NULL,
    through date NOT NULL,
    -- The value of through when the scope was first listed.
    began   date NOT NULL
);

-- One row for each poll. finished_at stays null if the process died.
CREATE TABLE polls (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scopes      text[] NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz,
    listed      integer NOT NULL DEFAULT 0,
    fetched     integer NOT NULL DEFAULT 0,
    error       text NOT NULL DEFAULT ''
);
CREATE INDEX polls_started ON polls (started_at);

-- What DailyMed last said about each set.
CREATE TABLE poll_sets (
    set_id     text PRIMARY KEY,
    -- The listed version, or 0 if the set was never seen listed.
    version    bigint NOT NULL DEFAULT 0,
    title      text NOT NULL DEFAULT '',
    -- The scopes whose listings held it.
    scopes     text[] NOT NULL DEFAULT '{}',
    state      text NOT NULL CHECK (state IN ('listed', 'missing', 'removed', 'never listed')),
    checked_at timestamptz NOT NULL
);

-- Everything that was or is to be fetched. Rows are written with the scope's new place, so a poll that dies
-- loses nothing, and are kept when done, so nothing is fetched twice.
CREATE TABLE poll_items (
    set_id        text NOT NULL,
    version       bigint NOT NULL,
    -- A history item stands for the versions below its own, whose numbers are not yet known.
    history       boolean NOT NULL,
    state         text NOT NULL DEFAULT 'wanted' CHECK (state IN ('wanted', 'gap', 'done')),
    backfill      boolean NOT NULL,
    -- A number tried in place of a broken history. DailyMed may well have skipped it.
    guess         boolean NOT NULL,
    -- A history item wants the versions above this one and published since that day,
    above         bigint NOT NULL,
    since         date NOT NULL,
    -- and perhaps the one before them, to compare them with.
    baseline      boolean NOT NULL,
    source_sha256 text,
    attempts      integer NOT NULL DEFAULT 0,
    error         text NOT NULL DEFAULT '',
    failing_since timestamptz,
    retry_at      timestamptz,
    PRIMARY KEY (set_id, version, history)
);
CREATE INDEX poll_items_source ON poll_items (source_sha256);
CREATE INDEX poll_items_open ON poll_items (set_id) WHERE state <> 'done';
