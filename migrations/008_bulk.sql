-- +goose Up

CREATE TABLE jobs (
    id          text PRIMARY KEY,
    name        text NOT NULL,
    actor       text NOT NULL,
    standing    boolean NOT NULL,
    state       text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'cancelled')),
    -- How the sheet was read: its columns, guesses, first bad rows, and drugs without a label.
    reading     jsonb NOT NULL DEFAULT '{}',
    row_count   integer NOT NULL DEFAULT 0,
    bad_rows    integer NOT NULL DEFAULT 0,
    questions   integer NOT NULL DEFAULT 0,
    -- The rows up to position fed have been asked. Of their questions, in_flight are not settled yet.
    fed         integer NOT NULL DEFAULT 0,
    in_flight   text[] NOT NULL DEFAULT '{}',
    settled     integer NOT NULL DEFAULT 0,
    -- Time spent working, without the time for which no process ran the job.
    worked      interval NOT NULL DEFAULT '0',
    advanced_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz
);
CREATE INDEX jobs_running ON jobs (id) WHERE state = 'running';

-- Rows that ask the same have the same question_id, which is also their answer's id. A bad row has none.
CREATE TABLE job_rows (
    job_id      text NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position    integer NOT NULL,
    cells       text[] NOT NULL,
    request     jsonb NOT NULL,
    question_id text,
    problem     text NOT NULL,
    PRIMARY KEY (job_id, position)
);
CREATE INDEX job_rows_question ON job_rows (question_id);
