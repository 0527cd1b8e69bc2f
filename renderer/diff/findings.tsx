import { Anchor } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import IconLink from '@tabler/icons-react/icons/IconLink';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import { type ReactNode, useState } from 'react';
import type { Finding } from './compare.ts';
import classes from './diff.module.css';
import { Revealed } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';

/** The gravest first, so that a heap of links cannot push a script out of sight. */
const ORDER: Finding['kind'][] = ['script', 'hidden', 'invisible', 'embed', 'style', 'link', 'image'];
const SHOWN_AT_FIRST = 8;
const LONGEST_TEXT = 300;

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const t = useDiffStrings();
  const [showsAll, setShowsAll] = useState(false);
  if (findings.length === 0) return null;
  const sorted = findings.toSorted((one, other) => ORDER.indexOf(one.kind) - ORDER.indexOf(other.kind));
  const shown = showsAll ? sorted : sorted.slice(0, SHOWN_AT_FIRST);
  return (
    <ul className={classes.findings} aria-label={t('findings')}>
      {shown.map(({ kind, fate, text }, index) => {
        const Symbol = kind === 'link' ? IconLink : kind === 'image' ? IconPhoto : IconAlertTriangle;
        return (
          <li key={index} data-grave={Symbol === IconAlertTriangle || undefined}>
            <Symbol size={15} aria-hidden />
            <b>{t(`${fate}.${kind}`)}</b>
            <bdi>
              <Revealed text={text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text} />
            </bdi>
          </li>
        );
      })}
      {shown.length < sorted.length && (
        <li>
          <Anchor component="button" size="xs" onClick={() => setShowsAll(true)}>
            {t('moreFindings', { count: sorted.length })}
          </Anchor>
        </li>
      )}
    </ul>
  );
}
