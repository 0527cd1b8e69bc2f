import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Status } from '../../server/writes/model/change.ts';
import { useChangeStrings } from './strings.ts';

const COLORS: Record<Status, string> = {
  pending: 'indigo',
  approved: 'gray',
  sending: 'gray',
  queued_on_site: 'orange',
  applied: 'teal',
  rejected: 'gray',
  stale: 'orange',
  uncertain: 'orange',
  failed: 'red',
};

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const t = useChangeStrings();
  return (
    <Badge color={COLORS[status]} flex="none">
      {t(`status.${status}`)}
    </Badge>
  );
}
