-- +goose Up

-- Each document as it arrived, and what became of it.
CREATE TABLE sources (
    sha256      text PRIMARY KEY,
    xml         bytea, -- zstd; dropped if the document is rejected or skipped
    name        text NOT NULL,
    state       text NOT NULL CHECK (state IN ('pending', 'stored', 'duplicate', 'conflict', 'class_index', 'skipped', 'rejected')),
    detail      text NOT NULL DEFAULT '',
    set_id      text NOT NULL DEFAULT '',
    version     bigint NOT NULL DEFAULT 0,
    received_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
ALTER TABLE sources ALTER xml SET STORAGE EXTERNAL;

-- Lets an ingest that is run again pass over archive members without unpacking them.
CREATE TABLE source_fingerprints (
    fingerprint text PRIMARY KEY,
    sha256      text NOT NULL REFERENCES sources
);

-- The rendered text of each version. A row is never edited, since quotes are byte ranges of it.
CREATE TABLE label_texts (
    set_id        text NOT NULL,
    version       bigint NOT NULL,
    source_sha256 text NOT NULL REFERENCES sources,
    renderer      text NOT NULL,
    label         bytea NOT NULL, -- zstd of the Label's JSON
    PRIMARY KEY (set_id, version)
);
ALTER TABLE label_texts ALTER label SET STORAGE EXTERNAL;

CREATE TABLE label_sets (
    set_id          text PRIMARY KEY,
    current_version bigint NOT NULL,
    first_seen_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The versions that are answerable.
CREATE TABLE label_versions (
    set_id         text NOT NULL REFERENCES label_sets,
    version        bigint NOT NULL,
    effective_date text NOT NULL, -- YYYY-MM-DD, or empty if the label gives none
    drug_name      text NOT NULL,
    generic_name   text NOT NULL,
    labeler        text NOT NULL,
    stored_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (set_id, version),
    FOREIGN KEY (set_id, version) REFERENCES label_texts
);

-- A cache: chunks can be cut again from the text.
CREATE TABLE label_chunks (
    set_id    text NOT NULL,
    version   bigint NOT NULL,
    tokenizer text NOT NULL,
    chunks    bytea NOT NULL, -- zstd of JSON
    PRIMARY KEY (set_id, version, tokenizer)
);
ALTER TABLE label_chunks ALTER chunks SET STORAGE EXTERNAL;
