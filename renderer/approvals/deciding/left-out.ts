import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { client } from '../../api/client.ts';
import { reload } from '../../api/live.ts';
import type { Review } from '../../changes/review-query.ts';

type Ticking = { changes: number[]; isLeftOut: boolean };

export interface LeftOut {
  ids: ReadonlySet<number>;
  set: (changes: number[], isLeftOut: boolean) => void;
}

/** The changes that the reviewer has unticked: as the server has them, with what is still on its way there on top. */
export function useLeftOut({ index }: Review): LeftOut {
  const [unsaved, setUnsaved] = useState<Ticking[]>([]);
  const saving = useMutation({
    scope: { id: 'left out' },
    mutationFn: (ticking: Ticking) => client.approvals.leaveOut.mutate(ticking).then(() => reload(['writes'])),
    onSettled: (_answer, _error, done) => setUnsaved((all) => all.filter((each) => each !== done)),
  });
  return {
    ids: unsaved.reduce(
      (ids, { changes, isLeftOut }) => (isLeftOut ? ids.union(new Set(changes)) : ids.difference(new Set(changes))),
      new Set(index.flatMap(({ id, isLeftOut }) => (isLeftOut ? id : []))),
    ),
    set(changes, isLeftOut) {
      const ticking = { changes, isLeftOut };
      setUnsaved((all) => [...all, ticking]);
      saving.mutate(ticking);
    },
  };
}
