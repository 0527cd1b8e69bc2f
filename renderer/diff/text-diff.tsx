import { Anchor, SegmentedControl } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Loading } from '../components/states.tsx';
import type { Texts } from './comparing/compare.ts';
import classes from './diff.module.css';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { Findings } from './findings.tsx';
import { LayoutChangeList } from './layout-change-list.tsx';
import { Rows } from './rows.tsx';
import { Settings } from './settings.tsx';
import { useDiffStrings } from './strings.ts';
import { useComparison } from './comparing/use-comparison.ts';

type View = 'rendered' | 'source';

export function TextDiff({ texts, actions, ...frame }: FrameProps & { texts: Texts }): ReactNode {
  const t = useDiffStrings();
  const comparison = useComparison(texts);
  const [view, choose] = useState<View>('rendered');
  const rendered = view === 'rendered' ? comparison?.rendered : undefined;

  // A preview in which nothing moves would pass a real change off as none.
  const isUnseen =
    texts.before !== texts.after &&
    !comparison?.elements?.length &&
    rendered?.every((row) => row.fate === 'same') === true;

  const viewSwitch = texts.form !== 'plain' && (
    <SegmentedControl<View>
      size="xs"
      aria-label={t('view', { label: frame.label })}
      value={view}
      onChange={choose}
      data={(['rendered', 'source'] as const).map((value) => ({ value, label: t(value) }))}
    />
  );
  return (
    <FieldFrame
      {...frame}
      actions={
        <>
          {viewSwitch}
          {actions}
        </>
      }
    >
      {comparison ? (
        <>
          <Findings findings={comparison.findings} />
          {rendered && <LayoutChangeList changes={comparison.elements ?? []} />}
          {isUnseen && (
            <div className={classes.note}>
              {t(comparison.settings.length > 0 ? 'onlySettings' : 'undrawn')}{' '}
              <Anchor component="button" inherit underline="always" onClick={() => choose('source')}>
                {t('showSource')}
              </Anchor>
            </div>
          )}
          {!isUnseen && <Rows key={view} rows={rendered ?? comparison.source} isSource={view === 'source'} />}
          {rendered && <Settings rows={comparison.settings} isAll={isUnseen} />}
        </>
      ) : (
        <Loading />
      )}
    </FieldFrame>
  );
}
