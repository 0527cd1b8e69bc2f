import { SegmentedControl } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useDiffStrings } from './strings.ts';

export type Layout = 'unified' | 'split';

export function useLayout(): [Layout, (layout: Layout) => void] {
  const [layout, setLayout] = useLocalStorage<Layout>({
    key: 'diff-layout',
    defaultValue: 'unified',
    getInitialValueInEffect: false,
  });
  return [layout, setLayout];
}

export function LayoutSwitch(): ReactNode {
  const t = useDiffStrings();
  const [layout, setLayout] = useLayout();
  return (
    <SegmentedControl<Layout>
      size="xs"
      aria-label={t('layout')}
      value={layout}
      onChange={setLayout}
      data={(['unified', 'split'] as const).map((value) => ({ value, label: t(value) }))}
    />
  );
}
