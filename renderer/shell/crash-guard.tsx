import { Button } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import { Component, type ReactNode } from 'react';
import { Empty, ProblemText } from '../components/states.tsx';
import { useShellStrings } from './strings.ts';

function Crashed({ error }: { error: unknown }): ReactNode {
  const t = useShellStrings();
  return (
    <Empty icon={IconAlertTriangle} title={t('crashedTitle')} description={<ProblemText error={error} />}>
      <Button onClick={() => location.reload()}>{t('reload')}</Button>
    </Empty>
  );
}

/** Keeps a fault in one part of the page from blanking the whole window. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? <Crashed error={this.state.error} /> : this.props.children;
  }
}
