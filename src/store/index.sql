-- index.db: made from news.db alone. A row is named by its article's ID, which is never used
-- twice, so an entry that outlives its text matches nothing.

CREATE TABLE state (
    version INTEGER NOT NULL DEFAULT 0,
    identity INTEGER NOT NULL DEFAULT 0, -- of the news.db that it was made from
    last_listing INTEGER NOT NULL DEFAULT 0,
    last_body INTEGER NOT NULL DEFAULT 0
);
INSERT INTO state DEFAULT VALUES;

CREATE VIRTUAL TABLE head_words USING fts5 (
    subject, author, content = '', columnsize = 0, tokenize = 'news'
);
CREATE VIRTUAL TABLE body_words USING fts5 (text, content = '', columnsize = 0, tokenize = 'news');

-- FTS5 keeps all of a row's words in memory, so a huge text goes on here, a portion to a row.
-- The row is named article * PORTIONS_MAX + portion.
CREATE VIRTUAL TABLE more_words USING fts5 (text, content = '', columnsize = 0, tokenize = 'news');

-- Fewer, larger segments: less merging while news comes in.
INSERT INTO head_words (head_words, rank)
VALUES ('hashsize', 4000000), ('automerge', 64), ('crisismerge', 128);
INSERT INTO body_words (body_words, rank)
VALUES ('hashsize', 4000000), ('automerge', 16), ('crisismerge', 32);
