const WORDPRESS_SITES = "(SELECT id FROM sites WHERE kind = 'wordpress')";

const OF_COMMENTS = `change_id IN (SELECT id FROM changes WHERE site_id IN ${WORDPRESS_SITES} AND record_key GLOB 'comments#*')`;

function withoutUsersAddress(table: string, column: string, values: string, rows: string): string {
  return `UPDATE ${table} SET ${column} = json_replace(${column}, '$.${values}.author_email', '')
WHERE ${rows} AND ${column} ->> '$.${values}.author' > 0;`;
}

export const wordpressUpgrade = `
-- Each family of panels has become an adapter of the same name.
UPDATE schemas SET value = json_set(
  json_remove(value, '$.driverNotes.family'),
  '$.driverNotes.adapter', value ->> '$.driverNotes.family',
  '$.driverNotes.joinedBy', json('["custom_fields"]'))
WHERE site_id IN ${WORDPRESS_SITES} AND value ->> '$.driverNotes.family' IS NOT NULL;

-- Sub-pages and params never meant anything on WordPress, and are now refused.
UPDATE OR IGNORE schemas SET key = json_object('panel', key ->> '$.panel')
WHERE site_id IN ${WORDPRESS_SITES} AND key LIKE '{%';
DELETE FROM schemas WHERE site_id IN ${WORDPRESS_SITES} AND CASE WHEN key LIKE '{%' THEN key <> json_object('panel', key ->> '$.panel') END;
UPDATE change_plans
SET plan = json_remove(plan, '$.operation.address.page', '$.operation.address.formPage', '$.operation.address.params')
WHERE change_id IN (SELECT id FROM changes WHERE site_id IN ${WORDPRESS_SITES})
  AND (SELECT count(*) FROM json_each(plan, '$.operation.address')) > 1;

-- A user's address now reads as empty in their comments, which must not look like a colleague's edit.
${withoutUsersAddress('change_plans', 'plan', 'before', OF_COMMENTS)}
${withoutUsersAddress('change_results', 'result', 'after', OF_COMMENTS)}
${withoutUsersAddress('change_results', 'intent', 'record.values', OF_COMMENTS)}
${withoutUsersAddress('record_copies', 'record', 'values', `site_id IN ${WORDPRESS_SITES} AND record_key GLOB 'comments#*'`)}
`;
