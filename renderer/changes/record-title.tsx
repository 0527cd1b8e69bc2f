import { Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Revealed } from '../diff/pieces.tsx';
import { directionOfName } from '../i18n/direction.ts';
import { useChangeStrings } from './strings.ts';

export function RecordTitle({ title, order }: { title: string; order: 2 | 3 }): ReactNode {
  const t = useChangeStrings();
  const text = title || t('untitled');
  // As wide as its text, so that it stands on the page's side whichever way it runs.
  return (
    <Title order={order} lineClamp={2} w="fit-content" dir={directionOfName(text)}>
      <Revealed text={text} />
    </Title>
  );
}
