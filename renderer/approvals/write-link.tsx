import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Write } from '../../server/writes/model/change.ts';
import { useChangeStrings } from '../changes/strings.ts';
import { Name } from '../components/name.tsx';

/** A line in an alert that leads to another write. */
export function WriteLink({ id, title, status }: Pick<Write, 'id' | 'title' | 'status'>): ReactNode {
  const words = useChangeStrings();
  return (
    <div>
      <Anchor
        component={Link}
        href={`/${status === 'applied' || status === 'rejected' ? 'history' : 'approvals'}/${id}`}
        inherit
        c="inherit"
        underline="always"
      >
        <Name>{title || words('untitled')}</Name>
      </Anchor>{' '}
      · {words(`status.${status}`)}
    </div>
  );
}
