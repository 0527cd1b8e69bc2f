export const putBackUpgrade = `
-- Applied changes that the site has lost again. One that the reviewer has answered stays, so that it is told only once.
CREATE TABLE put_back (
  change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
  noticed_at INTEGER NOT NULL,
  answered INTEGER NOT NULL DEFAULT 0
);
`;
