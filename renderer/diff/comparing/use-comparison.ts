import { useEffect, useMemo, useState } from 'react';
import { askWorker } from './ask-worker.ts';
import { compare, type Comparison, type Texts } from './compare.ts';

/** Up to this many characters a comparison fits in a frame. Longer ones leave the page's thread. */
const LONGEST_IN_PAGE = 12_000;

export function useComparison({ before, after, form }: Texts): Comparison | undefined {
  const texts = useMemo(() => ({ before, after, form }), [before, after, form]);
  const isShort = before.length + after.length <= LONGEST_IN_PAGE;
  const atOnce = useMemo(() => (isShort ? compare(texts) : undefined), [texts, isShort]);
  const [answer, setAnswer] = useState<{ texts: Texts; comparison?: Comparison; failure?: Error }>();

  useEffect(() => {
    if (isShort) return;
    const worker = new Worker(new URL('./compare.worker.ts', import.meta.url), { type: 'module' });
    const stop = new AbortController();
    askWorker<Comparison>(worker, texts, stop.signal).then(
      (comparison) => setAnswer({ texts, comparison }),
      (failure: Error) => stop.signal.aborted || setAnswer({ texts, failure }),
    );
    return () => stop.abort();
  }, [texts, isShort]);

  if (answer?.texts !== texts) return atOnce;
  if (answer.failure) throw answer.failure;
  return answer.comparison;
}
