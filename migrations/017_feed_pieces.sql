-- +goose Up

-- The quotes and citations that revisions repeat, each kept once. The id, a hash, is not unique: writers never wait for each other.
CREATE TABLE feed_pieces (
    id    uuid NOT NULL,
    piece text NOT NULL
);
CREATE INDEX feed_pieces_by_id ON feed_pieces (id);

-- An event has either a value, or a format string and the ids of the pieces that fill it.
ALTER TABLE feed ALTER value DROP NOT NULL, ADD frame text, ADD pieces uuid[];
