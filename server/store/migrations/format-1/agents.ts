export const agentTables = `
CREATE TABLE agents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  name TEXT NOT NULL COLLATE NOCASE,
  token_hash TEXT NOT NULL UNIQUE,
  mode TEXT NOT NULL,
  allowed_tools TEXT,
  sql INTEGER NOT NULL,
  client TEXT,
  expires_at INTEGER,
  revoked_at INTEGER,
  last_used_at INTEGER,
  created_at INTEGER NOT NULL
);
CREATE UNIQUE INDEX agents_by_name ON agents (name) WHERE revoked_at IS NULL;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  name TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  last_call_at INTEGER NOT NULL
);
CREATE INDEX runs_by_agent ON runs (agent_id, name, id);

CREATE TABLE readings (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  run_name TEXT NOT NULL,
  record_key TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  cells TEXT NOT NULL,
  exact TEXT NOT NULL,
  PRIMARY KEY (agent_id, run_name, record_key)
);

CREATE TABLE memories (
  id INTEGER PRIMARY KEY,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  UNIQUE (agent_id, kind, key)
);

CREATE TABLE leases (
  site_id INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
  panel TEXT NOT NULL,
  item TEXT NOT NULL,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (site_id, panel, item)
) WITHOUT ROWID;

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  text TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  read_at INTEGER
);
CREATE INDEX messages_by_run ON messages (run_id);

CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL,
  error TEXT,
  code TEXT,
  milliseconds REAL NOT NULL,
  address TEXT NOT NULL,
  arguments TEXT NOT NULL
);
CREATE INDEX calls_by_agent ON calls (agent_id);
CREATE INDEX calls_by_tool ON calls (tool);
CREATE INDEX calls_by_outcome ON calls (outcome);
`;
