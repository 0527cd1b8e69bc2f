export const siteTables = `
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sites (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  kind TEXT NOT NULL,
  url TEXT NOT NULL,
  sealed_file TEXT NOT NULL,
  preferences TEXT NOT NULL DEFAULT '{}',
  abilities TEXT,
  created_at INTEGER NOT NULL
);

CREATE TABLE driver_notes (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  key TEXT NOT NULL,
  sealed_value TEXT NOT NULL,
  PRIMARY KEY (site_id, key)
);

CREATE TABLE schemas (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  fetched_at INTEGER NOT NULL,
  PRIMARY KEY (site_id, key)
);

CREATE TABLE record_copies (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  record_key TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (site_id, record_key)
);
CREATE INDEX record_copies_by_age ON record_copies (read_at);
`;
