import { SegmentedControl } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { PageView } from './page-view.tsx';
import { usePageStrings } from './strings.ts';
import { Cautions } from '../changes/cautions.tsx';

/** Offers the public page beside a change's diff, which is the children. */
export function WithPage({ change, children }: { change: Change; children: ReactNode }): ReactNode {
  const t = usePageStrings();
  const [view, setView] = useState<'changes' | 'page'>('changes');
  if (!change.plan.hasPage) return children;
  return (
    <>
      <SegmentedControl
        size="xs"
        me="auto"
        aria-label={t('view')}
        value={view}
        onChange={setView}
        data={(['changes', 'page'] as const).map((value) => ({ value, label: t(value) }))}
      />
      {view === 'changes' ? (
        children
      ) : (
        <>
          <Cautions plan={change.plan} />
          <PageView change={change} />
        </>
      )}
    </>
  );
}
