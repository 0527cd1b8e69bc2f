import { Alert, Text } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import type { ReactNode } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { ProblemAlert } from '../components/states.tsx';
import { FieldDiff } from '../diff/field-diff.tsx';
import { useFormats } from '../i18n/format.ts';
import { PlannedFields } from './planned-fields.tsx';
import { shownField } from './shown-field.ts';
import { useChangeStrings } from './strings.ts';

/** What the site really held before and after, and where that departs from what was asked. */
export function AppliedFields({ siteId, change: { plan, result } }: { siteId: number; change: Change }): ReactNode {
  const t = useChangeStrings();
  const formats = useFormats();
  const { discrepancies = [], unverified = [] } = result;
  const happened = { ...plan, before: { ...plan.before, ...result.before }, after: { ...plan.after, ...result.after } };
  const setBySite =
    plan.operation.kind === 'insert' ? Object.keys(happened.after).filter((name) => !(name in plan.after)) : [];
  return (
    <>
      <ProblemAlert error={result.problem} />
      {discrepancies.length > 0 && (
        <Alert color="orange" role="note" icon={<IconAlertCircle />} title={t('discrepancies')} py="xs">
          {discrepancies.map(({ field, kind }) => (
            <div key={field}>
              <bdi>{shownField(plan, field).label}</bdi>: {t(`discrepancy.${kind}`)}
            </div>
          ))}
        </Alert>
      )}
      <PlannedFields siteId={siteId} plan={happened} setBySite={setBySite} />
      {discrepancies
        .filter(({ asked }) => asked !== undefined)
        .map(({ field, asked, stored }) => (
          <FieldDiff
            key={field}
            siteId={siteId}
            field={shownField(plan, field)}
            before={asked}
            after={stored}
            note={t('askedAndStored')}
          />
        ))}
      {unverified.length > 0 && (
        <Text size="xs" c="dimmed">
          {t('unverified', { fields: formats.list(unverified.map((name) => shownField(plan, name).label)) })}
        </Text>
      )}
    </>
  );
}
