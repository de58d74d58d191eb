-- +goose Up

CREATE TABLE questions (
    id          text PRIMARY KEY,
    request     bytea NOT NULL, -- JSON
    origin      text NOT NULL,
    actor       text NOT NULL DEFAULT '',
    accepted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- When retrieval began to read the labels. A label that moved after this may have outdated the answer.
    read_at     timestamptz,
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
