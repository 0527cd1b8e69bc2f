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
  name TEXT NOT NULL,
  PRIMARY KEY (site_id, sha256)
) STRICT, WITHOUT ROWID;

-- Applied changes that the library has yet to take in, by whichever way they were settled.
CREATE TABLE media_news (change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE);
CREATE TRIGGER file_change_applied AFTER UPDATE OF status ON changes
WHEN new.status = 'applied' AND new.kind IN ('upload', 'remove_file') BEGIN
  INSERT OR IGNORE INTO media_news VALUES (new.id);
END;

-- Uploads that got no answer and were sent again or given up. The site may still store each.
CREATE TABLE unanswered_uploads (
  id INTEGER PRIMARY KEY,
  change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  given_up_at INTEGER NOT NULL
);
CREATE INDEX unanswered_uploads_by_change ON unanswered_uploads (change_id);
CREATE TRIGGER upload_given_up AFTER UPDATE OF status ON changes
WHEN old.status = 'uncertain' AND new.status IN ('approved', 'rejected') AND new.kind = 'upload' BEGIN
  INSERT INTO unanswered_uploads (change_id, given_up_at) VALUES (new.id, new.updated_at);
END;

CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  state TEXT NOT NULL,
  details TEXT NOT NULL
);

CREATE TABLE import_files (
  id INTEGER PRIMARY KEY,
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  status TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  path TEXT NOT NULL,
  name TEXT NOT NULL,
  -- Its first row in the sheet.
  sheet_row INTEGER,
  sha256 TEXT,
  problem_code TEXT,
  caption_parts TEXT,
  details TEXT NOT NULL,
  UNIQUE (import_id, path)
);
CREATE INDEX import_files_in_order ON import_files (import_id);
CREATE INDEX import_files_by_status ON import_files (import_id, status, sheet_row IS NULL);
CREATE INDEX import_files_tally ON import_files (import_id, status, problem_code, bytes, sheet_row, caption_parts);
CREATE INDEX import_files_by_content ON import_files (import_id, sha256);

-- What an import has to say of a row of its sheet, or of a record that it put files in.
CREATE TABLE import_notes (
  id INTEGER PRIMARY KEY,
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  kind TEXT NOT NULL,
  note TEXT NOT NULL
);
CREATE INDEX import_notes_by_import ON import_notes (import_id, kind);
`;
