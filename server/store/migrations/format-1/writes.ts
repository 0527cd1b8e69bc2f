export const writeTables = `
CREATE TABLE writes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  agent_id INTEGER REFERENCES agents ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  tool TEXT NOT NULL,
  title TEXT NOT NULL,
  reason TEXT,
  status TEXT NOT NULL,
  size INTEGER NOT NULL,
  -- Whether a person still has to look at it, and whether any of it reached the site.
  open INTEGER NOT NULL DEFAULT 1,
  applied_at INTEGER,
  fold_key TEXT,
  arguments_hash TEXT,
  -- Whether its agent has had an answer that left no doubt.
  answered INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  needs_tools TEXT NOT NULL,
  arguments TEXT
);
CREATE INDEX writes_open ON writes (id) WHERE open;
CREATE INDEX writes_by_status ON writes (status, site_id);
CREATE INDEX writes_by_agent ON writes (agent_id);
CREATE INDEX writes_by_run ON writes (run_id, status);
CREATE INDEX writes_by_arguments ON writes (agent_id, arguments_hash);
CREATE INDEX writes_applied ON writes (applied_at, id) WHERE applied_at IS NOT NULL;

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  write_id INTEGER NOT NULL REFERENCES writes ON DELETE CASCADE,
  position INTEGER NOT NULL,
  site_id INTEGER NOT NULL,
  agent_id INTEGER,
  kind TEXT NOT NULL,
  record_key TEXT NOT NULL,
  status TEXT NOT NULL,
  placeholder INTEGER,
  file_hash TEXT,
  unread INTEGER NOT NULL,
  open INTEGER NOT NULL DEFAULT 1,
  fingerprint TEXT NOT NULL,
  corrected INTEGER NOT NULL DEFAULT 0,
  deviates INTEGER NOT NULL DEFAULT 0,
  decided_at INTEGER,
  door TEXT,
  decision_reason TEXT,
  undoes INTEGER,
  updated_at INTEGER NOT NULL,
  UNIQUE (write_id, position)
);
CREATE INDEX changes_by_write ON changes (write_id, status);
CREATE INDEX changes_by_status ON changes (status, site_id, decided_at);
CREATE INDEX changes_open ON changes (write_id) WHERE open;
CREATE INDEX changes_by_record ON changes (record_key, agent_id, open);
CREATE INDEX changes_unread ON changes (site_id) WHERE unread;
CREATE UNIQUE INDEX changes_by_placeholder ON changes (placeholder) WHERE placeholder IS NOT NULL;
CREATE INDEX changes_by_undone ON changes (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX changes_by_file ON changes (file_hash) WHERE file_hash IS NOT NULL;

-- Apart from the status, so that a change of status does not rewrite a whole article.
CREATE TABLE change_plans (change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, plan TEXT NOT NULL);
CREATE TABLE change_results (
  change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
  result TEXT NOT NULL DEFAULT '{}',
  intent TEXT
);

CREATE TABLE dependencies (
  change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  needs INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  PRIMARY KEY (change_id, needs)
) WITHOUT ROWID;
CREATE INDEX dependencies_by_need ON dependencies (needs);

CREATE TABLE ledger (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  call_id TEXT NOT NULL,
  arguments_hash TEXT NOT NULL,
  write_id INTEGER REFERENCES writes ON DELETE CASCADE,
  answer TEXT,
  PRIMARY KEY (run_id, call_id)
);
CREATE INDEX ledger_by_write ON ledger (write_id);
`;
