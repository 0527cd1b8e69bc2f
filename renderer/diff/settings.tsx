import type { ReactNode } from 'react';
import { Folded } from '../components/layout/folded.tsx';
import type { Row } from './comparing/compare-lines.ts';
import classes from './diff.module.css';
import { Rows } from './rows.tsx';
import { useDiffStrings } from './strings.ts';

/** Changes that the text does not show. Words and links are always in view, and so is all of it where `isAll`. */
export function Settings({ rows, isAll }: { rows: Row[]; isAll: boolean }): ReactNode {
  const t = useDiffStrings();
  const { shown = [], folded = [] } = Object.groupBy(rows, (row) => (row.isTechnical && !isAll ? 'folded' : 'shown'));
  return (
    <>
      {shown.length > 0 && (
        <div className={classes.settings}>
          <Rows rows={shown} />
        </div>
      )}
      {folded.length > 0 && (
        <div className={classes.settings}>
          <Folded label={t('settings', { count: folded.length })} inset>
            <Rows rows={folded} />
          </Folded>
        </div>
      )}
    </>
  );
}
