import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PastWrite } from '../../server/writes/undo/past-writes.ts';
import type { UndoState } from '../../server/writes/undo/undo-state.ts';
import { StatusBadge } from '../changes/status-badge.tsx';
import { useHistoryStrings } from './strings.ts';

const COLORS: Record<UndoState, string> = {
  undone: 'gray',
  partly_undone: 'orange',
  waiting: 'indigo',
  blocked: 'orange',
  not_undone: 'orange',
  restored: 'teal',
};

export function UndoBadge({ state }: { state: UndoState }): ReactNode {
  const t = useHistoryStrings();
  return (
    <Badge color={COLORS[state]} flex="none">
      {t(`state.${state}`)}
    </Badge>
  );
}

/** What has become of a write by now. */
export function OutcomeBadge({ write: { undo, differs, status } }: { write: PastWrite }): ReactNode {
  const t = useHistoryStrings();
  if (undo) return <UndoBadge state={undo} />;
  if (!differs) return <StatusBadge status={status} />;
  return (
    <Badge color="orange" flex="none">
      {t('differs')}
    </Badge>
  );
}
