export const mediaTables = `
-- The id joins the site's id and the file's, so that one site's files are one range, oldest first.
CREATE TABLE media_items (
  id INTEGER PRIMARY KEY,
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  seen_at INTEGER NOT NULL,
  folded TEXT NOT NULL,
  item TEXT NOT NULL,
  -- The parts of its caption that the site could not keep.
  kept_here TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX media_items_by_site ON media_items (site_id, seen_at);
CREATE VIRTUAL TABLE media_search USING fts5 (
  grams, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);
CREATE TRIGGER media_items_deleted AFTER DELETE ON media_items BEGIN
  DELETE FROM media_search WHERE rowid = old.id;
END;

CREATE TABLE media_coverage (
  site_id INTEGER PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
  total INTEGER,
  partial INTEGER NOT NULL,
  checked_at INTEGER NOT NULL,
  walked_at INTEGER
);

-- What Paneldesk has uploaded, by the hash of the original and by that of the prepared file.
CREATE TABLE media_contents (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  sha256 TEXT NOT NULL,
  media_id ANY NOT NULL,
  PRIMARY KEY (site_id, sha256)
) STRICT, WITHOUT ROWID;
`;
