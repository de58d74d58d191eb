-- +goose Up

-- What a change says is never edited. Only how it came to be known is: alerted, announced_on and split.
CREATE TABLE changes (
    id           text PRIMARY KEY,
    event        text NOT NULL CHECK (event IN ('changed', 'added', 'removed', 'replaced')),
    set_id       text NOT NULL REFERENCES label_sets,
    from_version bigint NOT NULL,
    to_version   bigint NOT NULL,
    category     text NOT NULL,
    severity     smallint NOT NULL,
    fingerprint  text NOT NULL,
    summary      bytea NOT NULL, -- zstd of the Change's JSON, without edits
    body         bytea NOT NULL, -- zstd of the whole Change's JSON
    detected_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    alerted      boolean NOT NULL DEFAULT false,
    -- A late version came between the two, so this change has left the list.
    split        boolean NOT NULL DEFAULT false,
    -- Days are YYYY-MM-DD. The parts of a split change inherit announced_on, so that they stay in that day's digest.
    effective_on text NOT NULL,
    announced_on text,
    day          text COLLATE "C" GENERATED ALWAYS AS (coalesce(announced_on, effective_on)) STORED,
    -- Sorts the changes of one set by version.
    step         text COLLATE "C" NOT NULL
);
ALTER TABLE changes ALTER body SET STORAGE EXTERNAL;
CREATE INDEX changes_of_set ON changes (set_id);
CREATE INDEX changes_by_day ON changes ((day || step)) WHERE NOT split;

CREATE TABLE change_reviews (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    change_id  text NOT NULL REFERENCES changes,
    reviewer   text NOT NULL,
    decision   text NOT NULL,
    note       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX change_reviews_of_change ON change_reviews (change_id, id);

-- +goose StatementBegin
CREATE FUNCTION reviews_are_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'reviews are append-only';
END $$;
-- +goose StatementEnd
CREATE TRIGGER change_reviews_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON change_reviews
    FOR EACH STATEMENT EXECUTE FUNCTION reviews_are_append_only();

-- What labels say that they replace. The replaced set need not be loaded. The first claim on a set stands.
CREATE TABLE label_replacements (
    set_id           text PRIMARY KEY,
    successor_set_id text NOT NULL REFERENCES label_sets
);
CREATE INDEX label_replacements_successor ON label_replacements (successor_set_id);
