-- +goose Up

-- chunk_id is a hash of the chunk's tokens, or of its text for a model behind an API, so one row serves every
-- label that repeats the text.
-- vector holds little-endian float32 values, and has length 1.
CREATE TABLE vectors (
    model    text COLLATE "C" NOT NULL,
    chunk_id text COLLATE "C" NOT NULL,
    vector   bytea NOT NULL,
    PRIMARY KEY (model, chunk_id)
);

-- A target is one model's index: its vectors and, with Qdrant, its collection.
-- A rebuild is a new pass, numbered by the millisecond at which it began.
CREATE TABLE index_targets (
    target        text PRIMARY KEY,
    pass          bigint NOT NULL DEFAULT extract(epoch FROM clock_timestamp()) * 1000,
    complete      boolean NOT NULL DEFAULT false,
    problem       text NOT NULL DEFAULT '',
    problem_since timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- What each target holds of each set.
CREATE TABLE indexed_sets (
    target  text NOT NULL,
    set_id  text NOT NULL,
    version bigint NOT NULL,
    pass    bigint NOT NULL,
    rxcui   text NOT NULL,
    points  integer NOT NULL,
    PRIMARY KEY (target, set_id)
);
