import { Alert, Button, Title } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../../server/writes/model/change.ts';
import { holdsIds, placeholdersIn } from '../../../server/writes/model/placeholders.ts';
import { api } from '../../api/client.ts';
import { PlannedFields } from '../../changes/planned-fields.tsx';
import { shownField } from '../../changes/shown-field.ts';
import { ProblemText } from '../../components/states.tsx';
import { FieldDiff } from '../../diff/field-diff.tsx';
import { MergeView } from './merge-view.tsx';
import { useConflictStrings } from './strings.ts';

function Meanwhile({ change: { id, siteId, plan, result } }: { change: Change }): ReactNode {
  const t = useConflictStrings();
  const present = Object.entries(result.present ?? {});
  const enabled = present.some(
    ([name]) => !plan.shown[name] || plan.shown[name].names || holdsIds(plan.shown[name].type),
  );
  const fields = useQuery(api.approvals.presentFields.queryOptions({ change: id }, { enabled, gcTime: 0 }));
  const named = { ...plan, shown: { ...plan.shown, ...fields.data } };
  const seen = { ...plan.lossyBefore, ...plan.before };
  if (present.length === 0 || fields.isLoading) return null;
  return (
    <>
      <Title order={3} mt={4}>
        {t('meanwhile')}
      </Title>
      {present.map(([name, value]) => (
        <FieldDiff key={name} siteId={siteId} field={shownField(named, name)} before={seen[name]} after={value} />
      ))}
    </>
  );
}

interface StaleChangeProps {
  change: Change;
  /** Stale only for want of an earlier change, of which the pane gives one notice. */
  isBlocked: boolean;
  /** The reviewer has started on its passages. */
  hasChoices: boolean;
  onApplied: () => void;
}

/** A change that was not written: why, what is on the site now, and what was asked. */
export function StaleChange({ change, isBlocked, hasChoices, onApplied }: StaleChangeProps): ReactNode {
  const t = useConflictStrings();
  const [isMerging, setMerging] = useState(hasChoices);
  const { siteId, plan, result, undoes } = change;
  if (isMerging) return <MergeView change={change} onApplied={onApplied} onClose={() => setMerging(false)} />;

  const isStale = change.status === 'stale';
  const again = (
    <Button size="xs" variant="default" display="block" mt={6} me="auto" onClick={() => setMerging(true)}>
      {t(isStale ? 'applyOnTop' : 'tryAgain')}
    </Button>
  );
  if (isBlocked) {
    return (
      <>
        <PlannedFields siteId={siteId} plan={plan} />
        {placeholdersIn(plan).length === 0 && again}
      </>
    );
  }
  const { code } = result.problem ?? {};
  const cause =
    code === 'clashes_with_correction'
      ? 'corrected'
      : code === 'maybe_edited'
        ? 'unknown'
        : undoes
          ? 'since'
          : 'changed';
  const isClash = cause === 'corrected' || Object.keys(result.present ?? {}).length > 0;
  return (
    <>
      <Alert
        color={isStale ? 'orange' : 'red'}
        role="note"
        icon={<IconAlertCircle />}
        title={isClash ? t(`cause.${cause}`) : isStale ? undefined : t('failedTitle')}
      >
        {!isClash && result.problem && <ProblemText error={result.problem} />}
        {again}
      </Alert>
      <Meanwhile change={change} />
      <Title order={3} mt={4}>
        {t(undoes ? 'undoAsked' : 'asked')}
      </Title>
      <PlannedFields siteId={siteId} plan={plan} />
    </>
  );
}
