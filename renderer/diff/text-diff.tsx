import { Anchor, SegmentedControl } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Loading } from '../components/states.tsx';
import type { Texts } from './compare.ts';
import classes from './diff.module.css';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { Findings } from './findings.tsx';
import { Rows } from './rows.tsx';
import { useDiffStrings } from './strings.ts';
import { useComparison } from './use-comparison.ts';

type View = 'rendered' | 'source';

export function TextDiff({ texts, actions, ...frame }: FrameProps & { texts: Texts }): ReactNode {
  const t = useDiffStrings();
  const comparison = useComparison(texts);
  const [chosen, choose] = useState<View>();
  // A preview in which nothing moves would pass a real change off as none.
  const isUnseen = texts.before !== texts.after && comparison?.rendered?.every((row) => row.fate === 'same');
  const view = chosen ?? (isUnseen ? 'source' : 'rendered');
  const rendered = view === 'rendered' ? comparison?.rendered : undefined;

  const viewSwitch = texts.isHtml && (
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
          {rendered && comparison.changesUndrawn && (
            <div className={classes.note}>
              {t('undrawn')}{' '}
              <Anchor component="button" inherit underline="always" onClick={() => choose('source')}>
                {t('showSource')}
              </Anchor>
            </div>
          )}
          <Rows key={view} rows={rendered ?? comparison.source} isSource={texts.isHtml && !rendered} />
        </>
      ) : (
        <Loading />
      )}
    </FieldFrame>
  );
}
