-- +goose Up

-- Versions that an operator took back. Their bytes stay in sources, from which the renderer gives their text again.
CREATE TABLE label_withdrawals (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    set_id        text NOT NULL,
    version       bigint NOT NULL,
    source_sha256 text NOT NULL REFERENCES sources,
    renderer      text NOT NULL,
    reason        text NOT NULL,
    actor         text NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX label_withdrawals_of_set ON label_withdrawals (set_id, version);

ALTER TABLE sources DROP CONSTRAINT sources_state_check,
    ADD CHECK (state IN ('pending', 'stored', 'duplicate', 'conflict', 'class_index', 'skipped', 'rejected', 'withdrawn'));

-- A change to or from a withdrawn version is retracted, and leaves the list as a split one does. A notice tells of a withdrawal.
ALTER TABLE changes ADD retraction text NOT NULL DEFAULT '' CHECK (retraction IN ('', 'retracted', 'notice'));

-- With these, a page of the inbox reads about as many rows as it shows.
CREATE INDEX changes_by_likeness ON changes ((lpad(severity::text, 3, '0') || fingerprint || step)) WHERE NOT split;
CREATE INDEX changes_of_day ON changes (day) WHERE NOT split;
