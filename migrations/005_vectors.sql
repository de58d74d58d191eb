-- +goose Up

-- A chunk's id is a hash of its text, so one row serves every label that repeats the text.
-- vector holds little-endian float32 values, and has length 1.
CREATE TABLE vectors (
    model    text COLLATE "C" NOT NULL,
    chunk_id text COLLATE "C" NOT NULL,
    vector   bytea NOT NULL,
    PRIMARY KEY (model, chunk_id)
);
