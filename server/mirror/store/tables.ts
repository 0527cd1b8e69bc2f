/** A file of other tables is thrown away, so there are no migrations. */
export const TABLES = `
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- A panel, the files, or records that were read through some other page.
CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, state TEXT NOT NULL);

-- Narrow, so that counting and marking as read touch few pages.
CREATE TABLE entries (
  key INTEGER PRIMARY KEY,
  source INTEGER NOT NULL,
  id ANY NOT NULL,
  -- held, hidden (not ours to see), broken (reading it fails) or gone
  state TEXT NOT NULL,
  stamp INTEGER,
  digest TEXT,
  read_at REAL NOT NULL,
  UNIQUE (source, id)
) STRICT;
CREATE INDEX entries_present ON entries (source, id, stamp, state) WHERE state <> 'gone';
CREATE INDEX entries_by_age ON entries (source, read_at);
CREATE INDEX entries_broken ON entries (source, id) WHERE state = 'broken';

CREATE TABLE tallies (source INTEGER PRIMARY KEY, present INTEGER NOT NULL);
CREATE TRIGGER entry_added AFTER INSERT ON entries WHEN new.state <> 'gone' BEGIN
  INSERT INTO tallies VALUES (new.source, 1) ON CONFLICT DO UPDATE SET present = present + 1;
END;
CREATE TRIGGER entry_changed AFTER UPDATE OF state ON entries WHEN (new.state = 'gone') <> (old.state = 'gone') BEGIN
  INSERT INTO tallies VALUES (new.source, 1) ON CONFLICT DO UPDATE SET present = present + iif(new.state = 'gone', -1, 1);
END;

CREATE TABLE records (key INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE unindexed (key INTEGER PRIMARY KEY);

-- What a list of uses shows of a record, and the address that leads to it.
CREATE TABLE headings (key INTEGER PRIMARY KEY, title TEXT NOT NULL, trashed INTEGER NOT NULL, path TEXT);
CREATE INDEX headings_by_path ON headings (path);

-- What a panel is filtered and sorted by: each field's measures, narrow and in the panel's order, and its short value.
CREATE TABLE measures (
  source INTEGER NOT NULL,
  id ANY NOT NULL,
  key INTEGER NOT NULL UNIQUE,
  trashed INTEGER NOT NULL,
  cells_size INTEGER NOT NULL,
  fields BLOB NOT NULL,
  PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;
CREATE TABLE briefs (key INTEGER PRIMARY KEY, kept BLOB NOT NULL);

-- A record's folded text, in passages that overlap, each deflated. The id is the record's key, then the passage's number.
CREATE TABLE passages (id INTEGER PRIMARY KEY, text BLOB NOT NULL);
CREATE VIRTUAL TABLE passage_index USING fts5 (
  text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
);
-- The index merges a fixed number of its pages at a time, and cannot be paused meanwhile.
INSERT INTO passage_index (passage_index, rank) VALUES ('pgsz', 1000);
CREATE VIRTUAL TABLE trigrams USING fts5vocab (passage_index, row);
CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
  DELETE FROM passage_index WHERE rowid = old.id;
END;

-- The target is an id, or the last part of an address. The detail is the id's panel, or the whole address.
CREATE TABLE refs (
  key INTEGER NOT NULL,
  field TEXT NOT NULL,
  kind TEXT NOT NULL,
  target TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (key, field, kind, target, detail)
) WITHOUT ROWID;
CREATE INDEX refs_by_target ON refs (target, kind);

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  -- Null until the site has told it, and -1 where it will not.
  bytes INTEGER,
  folded TEXT NOT NULL,
  item TEXT NOT NULL
);
CREATE INDEX files_by_size ON files (bytes, kind);
CREATE VIRTUAL TABLE file_index USING fts5 (
  grams, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);
CREATE TRIGGER file_deleted AFTER DELETE ON files BEGIN
  DELETE FROM file_index WHERE rowid = old.id;
END;
`;
