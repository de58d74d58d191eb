-- +goose Up

CREATE TABLE questions (
    id          text PRIMARY KEY,
    request     bytea NOT NULL, -- JSON
    origin      text NOT NULL,
    actor       text NOT NULL DEFAULT '',
    accepted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The last row of recall_causes when retrieval began. A later one may have outdated the answer.
    seen_cause  bigint,
    -- The last stage that it has passed, and what that stage left for the next.
    passed      text NOT NULL DEFAULT '',
    state       bytea
);

-- body is the Answer as it was first given. The other columns hold what has happened to it since.
CREATE TABLE answers (
    id            text PRIMARY KEY REFERENCES questions,
    body          bytea NOT NULL, -- JSON
    state         text NOT NULL DEFAULT 'live',
    revision      integer NOT NULL DEFAULT 1,
    superseded_by text NOT NULL DEFAULT '',
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    revised_at    timestamptz
);

-- Each event that may outdate answers, kept for a day. Ids are in commit order.
CREATE TABLE recall_causes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subjects   text[] NOT NULL,
    cause      jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX recall_causes_age ON recall_causes (created_at);

-- Live answers to the same question with the same quotes from the same versions, which are rechecked as one.
CREATE TABLE cohorts (
    id         text PRIMARY KEY,
    answer     bytea NOT NULL, -- JSON, cited in those versions, without the question
    basis      jsonb NOT NULL,
    subjects   text[] NOT NULL,
    -- The question that is rechecking it, and why.
    recheck_id text UNIQUE,
    cause      jsonb
);
CREATE INDEX cohorts_subjects ON cohorts USING gin (subjects) WITH (fastupdate = off);

CREATE TABLE live_answers (
    answer_id  text PRIMARY KEY REFERENCES answers,
    cohort_id  text NOT NULL REFERENCES cohorts,
    live_until timestamptz
);
CREATE INDEX live_answers_cohort ON live_answers (cohort_id);
CREATE INDEX live_answers_expiry ON live_answers (live_until) WHERE live_until IS NOT NULL;

-- Each change of an answer's state, which leads from a label change to the answers that it recalled.
CREATE TABLE revisions (
    answer_id  text NOT NULL REFERENCES answers,
    revision   integer NOT NULL,
    state      text NOT NULL,
    cause      text NOT NULL,
    change_id  text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (answer_id, revision)
);
CREATE INDEX revisions_change ON revisions (change_id);
