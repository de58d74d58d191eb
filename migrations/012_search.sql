-- +goose Up

-- Bloom filters of the words of each set's current version; a long label has several. They only nominate: a search
-- reads each label that passes. One insert for each label costs far less than an inverted index, and needs no extension.
CREATE TABLE search_filters (
    set_id text NOT NULL,
    bits   bytea NOT NULL
);
-- Kept in the row, a filter is tested where it lies, without being fetched or unpacked.
ALTER TABLE search_filters ALTER bits SET STORAGE PLAIN;
CREATE INDEX search_filters_of_set ON search_filters (set_id);
