import { Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Revealed } from '../diff/pieces.tsx';
import { directionOfName } from '../i18n/direction.ts';
import { useChangeStrings } from './strings.ts';

const SLOT = '\uFFFC';

export interface RecordTitleProps {
  title: string;
  /** Words of ours around the title, kept apart from it so that their direction marks are not called out as its own. */
  phrase?: (title: string) => string;
}

export function RecordTitle({ title, phrase, order }: RecordTitleProps & { order: 2 | 3 }): ReactNode {
  const t = useChangeStrings();
  const text = title || t('untitled');
  const dir = directionOfName(text);
  const [lead, tail] = phrase?.(SLOT).split(SLOT) ?? [];
  // As wide as its text, so that it stands on the page's side whichever way it runs.
  return (
    <Title order={order} lineClamp={2} w="fit-content" dir={phrase ? undefined : dir}>
      {lead}
      <bdi dir={dir}>
        <Revealed text={text} />
      </bdi>
      {tail}
    </Title>
  );
}
