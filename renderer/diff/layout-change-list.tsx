import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { labelled } from '../i18n/labels.ts';
import classes from './layout-change-list.module.css';
import type { ElementName, LayoutChange } from './comparing/layout-changes.ts';
import { Sliced } from './rows.tsx';
import { useDiffStrings } from './strings.ts';

const COLOURS = { added: 'green', removed: 'red', moved: 'blue' };

function Name({ kind, words }: ElementName): ReactNode {
  return (
    <>
      <bdi>{labelled(kind)}</bdi> {words && <bdi className={classes.words}>{words}</bdi>}
    </>
  );
}

export function LayoutChangeList({ changes }: { changes: LayoutChange[] }): ReactNode {
  const t = useDiffStrings();
  if (changes.length === 0) return null;
  return (
    <ul className={classes.list}>
      <Sliced>
        {changes.map(({ deed, after, ...name }, index) => (
          <li key={index}>
            <Badge size="sm" variant="light" color={COLOURS[deed]} tt="none" me={6}>
              {t(`element.${deed}`)}
            </Badge>{' '}
            <Name {...name} />{' '}
            {deed !== 'removed' && (
              <span className={classes.place}>
                {t(after ? 'element.after' : 'element.first')} {after && <Name {...after} />}
              </span>
            )}
          </li>
        ))}
      </Sliced>
    </ul>
  );
}
