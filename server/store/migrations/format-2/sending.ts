export const sendingUpgrade = `
ALTER TABLE sites ADD COLUMN login_refusal TEXT;

-- Its agent stopped the call, so whatever comes back unsent is not sent again.
ALTER TABLE writes ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;

-- For an insert that was found later, this left out the values that earlier inserts had started with, which was a guess.
UPDATE change_results SET result = json_set(json_remove(result, '$.unwitnessed'), '$.unconfirmedFields', json((
  SELECT json_group_array(name) FROM (
    SELECT value AS name FROM json_each(result, '$.unwitnessed')
    UNION SELECT key FROM json_each(json_patch(coalesce(result -> '$.lossyAfter', '{}'), coalesce(result -> '$.after', '{}')))
      WHERE value NOT IN ('', 0, '0', '[]', '{}') AND key NOT IN (
        SELECT asked.key FROM change_plans p, json_each(p.plan, '$.after') asked WHERE p.change_id = change_results.change_id)))))
WHERE result -> '$.unwitnessed' IS NOT NULL;
UPDATE change_plans SET plan = json_set(json_remove(plan, '$.unwitnessed'), '$.unconfirmedFields', plan -> '$.unwitnessed')
WHERE plan -> '$.unwitnessed' IS NOT NULL;
`;
