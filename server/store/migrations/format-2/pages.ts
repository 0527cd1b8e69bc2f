export const pagesUpgrade = `
-- The saved public page of a change. Its index, like the files that it names, is in the pages folder under its hash.
CREATE TABLE page_copies (
  change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
  index_hash TEXT NOT NULL,
  saved_at INTEGER NOT NULL
);
CREATE TABLE page_files (
  change_id INTEGER NOT NULL REFERENCES page_copies ON DELETE CASCADE,
  hash TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  PRIMARY KEY (change_id, hash)
) WITHOUT ROWID;

-- The looks at a write's public pages, as the write stood at applied_at. No due_at means that they have ended.
CREATE TABLE page_checks (
  write_id INTEGER PRIMARY KEY REFERENCES writes ON DELETE CASCADE,
  applied_at INTEGER NOT NULL,
  looks INTEGER NOT NULL,
  due_at INTEGER,
  sampled INTEGER NOT NULL,
  total INTEGER NOT NULL,
  in_inbox INTEGER NOT NULL
);
CREATE INDEX page_checks_due ON page_checks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX page_checks_in_inbox ON page_checks (write_id) WHERE in_inbox;
-- No cause means that visitors see the change.
CREATE TABLE sightings (
  change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
  write_id INTEGER NOT NULL,
  address TEXT NOT NULL,
  cause TEXT
);
CREATE INDEX sightings_by_write ON sightings (write_id);
`;
