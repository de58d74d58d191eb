-- +goose Up

-- What the current version of each set says of itself. It can be derived again from the label.
CREATE TABLE catalog_entries (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    set_id     text NOT NULL UNIQUE,
    rules      integer NOT NULL,
    drug       text NOT NULL,
    status     text NOT NULL,
    route      text NOT NULL,
    release    text NOT NULL,
    form       text NOT NULL,
    source     integer NOT NULL,
    originator boolean NOT NULL,
    incomplete boolean NOT NULL,
    entry      jsonb NOT NULL
);
CREATE INDEX ON catalog_entries (rules);

CREATE TABLE catalog_keys (
    key   text COLLATE "C" NOT NULL,
    role  text NOT NULL,
    drug  text NOT NULL,
    entry integer NOT NULL
);
CREATE INDEX ON catalog_keys (key, entry);
CREATE INDEX ON catalog_keys (entry);

-- A source is one class indexing file, or one lookup in RxNav. Its links are replaced together.
CREATE TABLE catalog_sources (
    source  text PRIMARY KEY,
    version bigint NOT NULL
);

CREATE TABLE catalog_links (
    source   text NOT NULL,
    from_key text COLLATE "C" NOT NULL,
    to_key   text COLLATE "C" NOT NULL,
    role     text NOT NULL
);
CREATE INDEX ON catalog_links (source);
CREATE INDEX ON catalog_links (from_key);
CREATE INDEX ON catalog_links (to_key);

CREATE TABLE catalog_spellings (
    signature text COLLATE "C",
    word      text COLLATE "C",
    PRIMARY KEY (signature, word)
);

CREATE TABLE catalog_removals (
    set_id     text PRIMARY KEY,
    removed_on text NOT NULL -- YYYY-MM-DD
);

-- When RxNav was last asked about a drug or a set, by its catalogue key.
CREATE TABLE rxnav_lookups (
    key      text COLLATE "C" PRIMARY KEY,
    rxcui    text NOT NULL, -- of a drug's ingredient or combination of ingredients; empty if there is no certain one
    version  bigint NOT NULL, -- of a set
    next_due timestamptz NOT NULL
);

CREATE TABLE rxnav_replies (
    url        text PRIMARY KEY,
    body       bytea NOT NULL,
    fetched_at timestamptz NOT NULL DEFAULT now()
);
