export const accessUpgrade = `
ALTER TABLE agents ADD COLUMN switched_off_at INTEGER;
ALTER TABLE sites ADD COLUMN has_database INTEGER;

CREATE TABLE unread_fields (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  run_name TEXT NOT NULL,
  record_key TEXT NOT NULL,
  field TEXT NOT NULL,
  result TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, run_name, record_key, field)
);

-- Switching an app off used to revoke its agent. The last one comes back, switched off, so that its limits and notes hold.
UPDATE OR IGNORE agents SET switched_off_at = revoked_at, revoked_at = NULL WHERE id IN (
  SELECT max(id) FROM agents WHERE client IS NOT NULL
  GROUP BY site_id, iif(client = 'bundle', 'claude-desktop', client) HAVING count(revoked_at) = count(*));
`;
