export const mirrorUpgrade = `
-- The parts of a file's caption that the site could not keep.
CREATE TABLE kept_captions (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  media_id ANY NOT NULL,
  name TEXT NOT NULL,
  caption TEXT NOT NULL,
  PRIMARY KEY (site_id, media_id)
) STRICT, WITHOUT ROWID;
INSERT INTO kept_captions SELECT site_id, id - (site_id << 36), item ->> 'name', kept_here FROM media_items WHERE kept_here <> '{}';

-- What Paneldesk uploaded, by the hash of the original and of the prepared file, and what it downloaded to compare.
CREATE TABLE file_hashes (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  sha256 TEXT NOT NULL,
  media_id ANY NOT NULL,
  name TEXT NOT NULL,
  -- Of a download: the state of the file that the hash holds for.
  version TEXT,
  PRIMARY KEY (site_id, sha256, media_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX file_hashes_by_file ON file_hashes (site_id, media_id);
INSERT INTO file_hashes SELECT site_id, sha256, media_id, name, NULL FROM media_contents;

-- Until each site's mirror takes them, so that waiting writes and the library work offline from the first start.
CREATE TABLE handover (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  -- Null for a file.
  collection TEXT,
  read_at INTEGER NOT NULL,
  item TEXT NOT NULL
);
CREATE INDEX handover_by_site ON handover (site_id);
INSERT INTO handover SELECT site_id, substr(record_key, 1, instr(record_key, '#') - 1), read_at, record FROM record_copies;
INSERT INTO handover SELECT site_id, NULL, seen_at, item FROM media_items;

DROP TABLE record_copies;
DROP TABLE media_items;
DROP TABLE media_search;
DROP TABLE media_coverage;
DROP TABLE media_contents;
DELETE FROM driver_notes WHERE key GLOB 'knownFiles*';
`;
