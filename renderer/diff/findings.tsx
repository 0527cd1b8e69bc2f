import { Anchor } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import IconLink from '@tabler/icons-react/icons/IconLink';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import { type ReactNode, useState } from 'react';
import { shorten } from '../../server/common/text.ts';
import classes from './diff.module.css';
import type { Finding } from './comparing/find.ts';
import { Revealed } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';
import { withLetters } from './values.ts';

const SHOWN_AT_FIRST = 8;
const LONGEST_TEXT = 300;

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const t = useDiffStrings();
  const [showsAll, setShowsAll] = useState(false);
  if (findings.length === 0) return null;
  const shown = showsAll ? findings : findings.slice(0, SHOWN_AT_FIRST);
  return (
    <ul className={classes.findings} aria-label={t('findings')}>
      {shown.map(({ kind, fate, text: stored }, index) => {
        const text = kind === 'link' || kind === 'image' ? withLetters(stored) : stored;
        const Symbol = kind === 'link' ? IconLink : kind === 'image' ? IconPhoto : IconAlertTriangle;
        return (
          <li key={index} data-grave={Symbol === IconAlertTriangle || undefined}>
            <Symbol size={15} aria-hidden />
            <b>{t(`${fate}.${kind}`)}</b>
            <bdi dir={kind === 'link' ? 'ltr' : undefined}>
              <Revealed text={shorten(text, LONGEST_TEXT)} />
            </bdi>
          </li>
        );
      })}
      {shown.length < findings.length && (
        <li>
          <Anchor component="button" size="xs" onClick={() => setShowsAll(true)}>
            {t('moreFindings', { count: findings.length })}
          </Anchor>
        </li>
      )}
    </ul>
  );
}
