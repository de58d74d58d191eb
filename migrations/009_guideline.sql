-- +goose Up

-- Versions count the copies in the order in which they were added. Only is_current is ever edited.
CREATE TABLE guideline_editions (
    version    integer PRIMARY KEY,
    set_id     text NOT NULL,
    sha256     text NOT NULL UNIQUE,
    source     bytea NOT NULL,
    parsed     bytea NOT NULL, -- JSON
    dated      text NOT NULL,  -- YYYY-MM-DD, or empty
    is_current boolean NOT NULL,
    change     bytea,          -- JSON, from the edition that this one replaced
    added_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX guideline_editions_current ON guideline_editions (is_current) WHERE is_current;

-- Each message put to the guideline, until it expires or is erased. Its text is in questions.
CREATE TABLE guideline_turns (
    question_id  text PRIMARY KEY REFERENCES questions,
    seq          bigint GENERATED ALWAYS AS IDENTITY,
    conversation text NOT NULL,
    party        text NOT NULL, -- the API key, if there was one
    asked_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- What an LLM made of the message, kept so that later turns read it the same way.
    help         bytea -- JSON
);
CREATE INDEX guideline_turns_conversation ON guideline_turns (conversation, party, seq);
