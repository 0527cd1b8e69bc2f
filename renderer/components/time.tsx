import { type ReactNode, useSyncExternalStore } from 'react';
import { useFormats } from '../i18n/format.ts';

const TICK_MS = 30_000;

function everyTick(listener: () => void): () => void {
  const timer = setInterval(listener, TICK_MS);
  return () => clearInterval(timer);
}

/** "5 minutes ago", kept current, with the exact time on hover. */
export function Time({ at }: { at: number }): ReactNode {
  const formats = useFormats();
  const text = useSyncExternalStore(everyTick, () => formats.relative(at));
  return (
    <time dateTime={new Date(at).toISOString()} title={formats.dateTime(at)}>
      {text}
    </time>
  );
}
