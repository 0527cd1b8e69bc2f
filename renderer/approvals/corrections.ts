import { useSessionStorage } from '@mantine/hooks';
import type { Change } from '../../server/writes/model/change.ts';
import type { Correction } from '../../server/writes/review/corrections.ts';

type Shown = Pick<Change, 'id' | 'fingerprint'>;

export interface Corrections {
  of: (change: Shown) => Correction | undefined;
  set: (change: Shown, correction: Correction | undefined) => void;
}

/** The reviewer's own values, kept while they look at other items, until they approve. */
export function useCorrections(): Corrections {
  const [all, setAll] = useSessionStorage<Record<string, Correction | undefined>>({
    key: 'corrections',
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const keyOf = ({ id, fingerprint }: Shown): string => `${id} ${fingerprint}`;
  return {
    of: (change) => all[keyOf(change)],
    set: (change, correction) => setAll((known) => ({ ...known, [keyOf(change)]: correction })),
  };
}
