import { Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Name } from '../components/name.tsx';
import { Revealed } from '../diff/pieces.tsx';
import { directionOfName } from '../i18n/direction.ts';
import { useChangeStrings } from './strings.ts';

const SLOT = '\uFFFC';

export interface RecordTitleProps {
  title: string;
  /** Words of ours around the title, kept apart from it so that their direction marks are not called out as its own. */
  phrase?: (title: string) => string;
}

export function TitleInPhrase({ title, phrase, className }: RecordTitleProps & { className?: string }): ReactNode {
  const t = useChangeStrings();
  const [lead, tail] = phrase?.(SLOT).split(SLOT) ?? ['', ''];
  if (tail === undefined) return lead;
  return (
    <>
      {lead}
      <Name className={className} style={{ fontWeight: 650 }} draw={(text) => <Revealed text={text} />}>
        {title || t('untitled')}
      </Name>
      {tail}
    </>
  );
}

export function RecordTitle({ order, ...title }: RecordTitleProps & { order: 2 | 3 }): ReactNode {
  // As wide as its text, so that it stands on the page's side whichever way it runs.
  return (
    <Title
      order={order}
      lineClamp={2}
      w="fit-content"
      fw={title.phrase && 450}
      dir={title.phrase || !title.title ? undefined : directionOfName(title.title)}
    >
      <TitleInPhrase {...title} />
    </Title>
  );
}
