import { Alert, Checkbox, Stack } from '@mantine/core';
import IconLink from '@tabler/icons-react/icons/IconLink';
import type { ReactNode } from 'react';
import { ChangeHeading } from '../changes/change-heading.tsx';
import { DecidedChange } from '../changes/decided-change.tsx';
import type { Review, ReviewedChange } from '../changes/review-query.ts';
import { UNDECIDED } from '../changes/standing.ts';
import { StatusBadge } from '../changes/status-badge.tsx';
import { WithPage } from '../page/with-page.tsx';
import { StaleChange } from './conflicts/stale-change.tsx';
import type { Corrections } from './corrections.ts';
import { PendingChange } from './pending-change.tsx';
import { useApprovalStrings } from './strings.ts';
import { UncertainChange } from './uncertain/uncertain-change.tsx';
import { WriteLink } from './write-link.tsx';

function Needs({ needs }: Pick<ReviewedChange, 'needs'>): ReactNode {
  const t = useApprovalStrings();
  return (
    <Alert color="gray" role="note" icon={<IconLink />} py="xs">
      {t('needs')}
      {needs.map(({ writeId, ...write }) => (
        <WriteLink key={`${writeId} ${write.status}`} id={writeId} {...write} />
      ))}
    </Alert>
  );
}

interface ChangeCardProps {
  change: ReviewedChange;
  byMatch: boolean;
  isAlone: boolean;
  isIncluded: boolean;
  /** Of the reviewer's, and of what it waits for. */
  note: Review['index'][number] | undefined;
  corrections: Corrections;
  onAppliedOnTop: () => void;
  onToggle: () => void;
}

export function ChangeCard({
  change,
  byMatch,
  isAlone,
  isIncluded,
  note,
  corrections,
  onAppliedOnTop,
  onToggle,
}: ChangeCardProps): ReactNode {
  const t = useApprovalStrings();
  const { status, plan, needs } = change;
  const isUndecided = UNDECIDED.includes(status);
  const include = (!isAlone || !isIncluded) && isUndecided && (
    <Checkbox radius="sm" aria-label={t('include', { title: plan.title })} checked={isIncluded} onChange={onToggle} />
  );

  function body(): ReactNode {
    switch (status) {
      case 'pending':
        return (
          <WithPage change={change}>
            <PendingChange change={change} byMatch={byMatch} isAlone={isAlone} corrections={corrections} />
          </WithPage>
        );
      case 'stale':
      case 'failed':
        return (
          <StaleChange
            change={change}
            isBlocked={Boolean(note?.blockedBy)}
            hasChoices={Boolean(note?.hasChoices)}
            onApplied={onAppliedOnTop}
          />
        );
      case 'uncertain':
      case 'queued_on_site':
        return <UncertainChange change={change} />;
      default:
        return <DecidedChange change={change} />;
    }
  }

  return (
    <Stack component="article" aria-label={plan.title} gap="sm">
      <ChangeHeading change={change} isAlone={isAlone} lead={include}>
        {status !== 'pending' && !note?.blockedBy && <StatusBadge status={status} />}
      </ChangeHeading>
      {needs.length > 0 && isUndecided && !note?.blockedBy && <Needs needs={needs} />}
      {body()}
    </Stack>
  );
}
