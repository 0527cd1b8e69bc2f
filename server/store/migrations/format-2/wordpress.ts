const WORDPRESS_SITES = "(SELECT id FROM sites WHERE kind = 'wordpress')";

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
`;
