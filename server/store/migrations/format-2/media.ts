export const mediaUpgrade = `
DROP TRIGGER upload_given_up;
DROP TABLE unanswered_uploads;
ALTER TABLE media_news RENAME TO unindexed_file_changes;

-- The content that this file was sent with and got no answer, so that the site may have stored it more than once.
ALTER TABLE import_files ADD COLUMN unanswered_sha256 TEXT;
UPDATE import_files SET unanswered_sha256 = sha256 WHERE details ->> 'lost' > 0;
CREATE INDEX import_files_unanswered ON import_files (unanswered_sha256) WHERE unanswered_sha256 IS NOT NULL;

-- Its place in the gallery, where a person has arranged that by hand.
ALTER TABLE import_files ADD COLUMN position INTEGER;

-- The caution late_copy, always the first, is retired. Its words become the reason of the removal.
UPDATE writes SET reason = p.plan ->> '$.cautions[0].message'
FROM changes c JOIN change_plans p ON p.change_id = c.id
WHERE c.write_id = writes.id AND c.kind = 'remove_file' AND p.plan ->> '$.cautions[0].code' = 'late_copy';
UPDATE change_plans SET plan = json_remove(plan, '$.cautions[0]')
WHERE change_id IN (SELECT id FROM changes WHERE kind = 'remove_file') AND plan ->> '$.cautions[0].code' = 'late_copy';
`;
