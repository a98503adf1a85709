-- news.db: what servers reported and sent. All of it can be had again, if they still hold it.

-- One row. The last_* counters only ever grow, so no ID is used twice.
CREATE TABLE state (
    version INTEGER NOT NULL DEFAULT 0,
    identity INTEGER NOT NULL DEFAULT (random() | 1),
    last_article INTEGER NOT NULL DEFAULT 0 CHECK (last_article < 1 << 33), -- as id_bucket holds it
    last_listing INTEGER NOT NULL DEFAULT 0,
    last_body INTEGER NOT NULL DEFAULT 0,
    last_mark INTEGER NOT NULL DEFAULT 0, -- the journal of user.db is applied up to here
    listed INTEGER NOT NULL DEFAULT 0,
    fetched INTEGER NOT NULL DEFAULT 0
);
INSERT INTO state DEFAULT VALUES;

CREATE TABLE server (id INTEGER PRIMARY KEY, address TEXT NOT NULL UNIQUE);

CREATE TABLE newsgroup (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    left_at INTEGER NOT NULL DEFAULT 0, -- later listings are new
    listed INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 0,
    fresh INTEGER NOT NULL DEFAULT 0,
    marked INTEGER NOT NULL DEFAULT 0,
    fetched INTEGER NOT NULL DEFAULT 0,
    hidden INTEGER NOT NULL DEFAULT 0
);

-- A group on a server; server 0 is an imported archive.
CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    newsgroup INTEGER NOT NULL,
    sighted INTEGER NOT NULL DEFAULT 0, -- articles
    held INTEGER NOT NULL DEFAULT 0, -- those of them that have a body
    UNIQUE (newsgroup, server)
);

-- The same counts, of the articles that were sighted in several sources and in just these.
CREATE TABLE crosspost (
    sources TEXT PRIMARY KEY, -- a JSON array, in order
    sighted INTEGER NOT NULL,
    held INTEGER NOT NULL
) WITHOUT ROWID;

-- Every Message-ID that was listed, referred to or marked. Only a listed one has a listing.
CREATE TABLE article (
    id INTEGER PRIMARY KEY,
    message_id TEXT NOT NULL,
    thread INTEGER NOT NULL, -- the ID of one member
    parent INTEGER,
    claim INTEGER, -- while missing: how strong the evidence for its parent is
    listing INTEGER,
    sort_date INTEGER, -- its Date, but never later than when it was listed
    flags INTEGER NOT NULL, -- the journal's marks, and the flags of internal.h
    score INTEGER NOT NULL
);
CREATE INDEX article_by_thread ON article (thread);
CREATE INDEX article_noted ON article (id) WHERE flags & 30; -- wanted, starred, mine, unavailable

-- Each article is in one of them, by the hash of its Message-ID; see id_index.c.
CREATE TABLE id_bucket (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);

-- The overview, in the order of first sighting.
CREATE TABLE listing (
    id INTEGER PRIMARY KEY,
    article INTEGER NOT NULL,
    listed_at INTEGER NOT NULL,
    date INTEGER,
    bytes INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    subject TEXT NOT NULL,
    author TEXT NOT NULL,
    refs TEXT, -- a JSON array of article IDs
    raw_subject TEXT,
    raw_author TEXT,
    extra TEXT
);

CREATE TABLE sighting (
    article INTEGER,
    source INTEGER,
    number INTEGER NOT NULL, -- 0 if unknown
    PRIMARY KEY (article, source)
) WITHOUT ROWID;

CREATE VIEW filed AS
SELECT article, source, number, server, newsgroup, name, left_at
FROM sighting CROSS JOIN source ON source.id = source CROSS JOIN newsgroup ON newsgroup.id = newsgroup;

CREATE TABLE refusal (article INTEGER, server INTEGER, PRIMARY KEY (article, server)) WITHOUT ROWID;

CREATE TABLE body (
    id INTEGER PRIMARY KEY,
    article INTEGER NOT NULL UNIQUE,
    stored_at INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    bytes BLOB NOT NULL
);

-- A thread's part in a group, so that a screen of threads is one range of an index.
CREATE TABLE summary (
    thread INTEGER,
    newsgroup INTEGER,
    listed INTEGER NOT NULL,
    shown INTEGER NOT NULL, -- not hidden
    unread INTEGER NOT NULL, -- and not hidden
    latest INTEGER NOT NULL,
    earliest INTEGER NOT NULL,
    first INTEGER NOT NULL, -- the listing with the earliest date
    PRIMARY KEY (thread, newsgroup)
) WITHOUT ROWID;
CREATE INDEX summary_by_activity ON summary (newsgroup, latest);
CREATE INDEX summary_unread ON summary (newsgroup, latest) WHERE unread > 0;

CREATE TABLE arrival (
    newsgroup INTEGER,
    day INTEGER, -- since 1970
    count INTEGER NOT NULL,
    PRIMARY KEY (newsgroup, day)
) WITHOUT ROWID;

-- One row: the rules that scores follow, and the work left since they changed.
CREATE TABLE scoring (
    rules TEXT NOT NULL DEFAULT '', -- the file's text
    adopted_at INTEGER NOT NULL DEFAULT 0, -- those that had expired by then are not in force
    stale TEXT, -- queries, one to a line, for the articles whose score may be wrong
    stale_below INTEGER NOT NULL DEFAULT 0, -- among the articles up to this ID
    indexed_listing INTEGER NOT NULL DEFAULT 0, -- rules with words have seen the index up to here
    indexed_body INTEGER NOT NULL DEFAULT 0
);
INSERT INTO scoring DEFAULT VALUES;

-- One row: the charset rules that subjects and authors are decoded by.
CREATE TABLE recoding (
    charsets TEXT NOT NULL DEFAULT '',
    below INTEGER NOT NULL DEFAULT 0 -- listings up to here are not yet; -1: nor is the index
);
INSERT INTO recoding DEFAULT VALUES;
