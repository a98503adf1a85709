-- news.db, continued: how far each server has been observed.

-- Holes are asked for again by the count of polls as well as by the clock.
CREATE TABLE poll_count (server INTEGER PRIMARY KEY, polls INTEGER NOT NULL);

-- A claim about one pattern on one server. See Checkpoint in observation.h.
CREATE TABLE checkpoint (
    server INTEGER,
    pattern TEXT,
    method INTEGER NOT NULL,
    time INTEGER NOT NULL,
    observed_from INTEGER NOT NULL,
    complete_to INTEGER NOT NULL,
    completed_at INTEGER NOT NULL,
    attempted_at INTEGER NOT NULL,
    duplicates INTEGER NOT NULL,
    malformed INTEGER NOT NULL,
    only_newnews INTEGER NOT NULL,
    only_numbers INTEGER NOT NULL,
    error TEXT,
    PRIMARY KEY (server, pattern)
) WITHOUT ROWID;

-- A claim about the numbers of one group on one server. It is always replaced whole, and never
-- says more than is stored, so it stays true whichever of two processes writes last.
CREATE TABLE coverage (
    server INTEGER NOT NULL,
    name TEXT NOT NULL,
    -- These five follow from `state`, and spare a status the reading of it.
    outstanding INTEGER NOT NULL,
    holes INTEGER NOT NULL,
    missed INTEGER NOT NULL,
    older INTEGER NOT NULL,
    estimated INTEGER NOT NULL,
    refusal TEXT,
    state BLOB NOT NULL, -- see coverage_pack()
    UNIQUE (server, name)
);
CREATE INDEX coverage_unfinished ON coverage (server, name) WHERE outstanding AND refusal IS NULL;

CREATE TABLE catalog_time (server INTEGER PRIMARY KEY, stored_at INTEGER NOT NULL);

CREATE TABLE catalog (
    server INTEGER,
    name TEXT,
    articles INTEGER NOT NULL,
    posting INTEGER NOT NULL,
    description TEXT NOT NULL,
    PRIMARY KEY (server, name)
) WITHOUT ROWID;
