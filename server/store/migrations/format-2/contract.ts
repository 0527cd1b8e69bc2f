export const contractUpgrade = `
ALTER TABLE sites RENAME COLUMN abilities TO capabilities;

-- Their fields have no roles. They still serve while the site is down.
UPDATE schemas SET fetched_at = 0;

-- A second copy of those schemas.
DELETE FROM driver_notes WHERE key = 'described_panels' OR key LIKE 'form:%';

UPDATE change_plans SET plan = json_set(plan, '$.operation.tool', 'set_field') WHERE plan ->> '$.operation.via' = 'column';
UPDATE change_plans SET plan = json_remove(plan, '$.operation.via') WHERE plan ->> '$.operation.via' IS NOT NULL;
`;
