import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import type { Correction } from '../../server/writes/review/corrections.ts';
import { client } from '../api/client.ts';
import { reload } from '../api/live.ts';

export type Shown = Pick<Change, 'id' | 'fingerprint'>;

export interface Corrections {
  /** Without a correction, goes back to what the agent asked for. */
  save: (change: Shown, correction: Correction | undefined, onSaved?: () => void) => void;
  /** The last that is still on its way, so that a tick shows at once. */
  unsaved: (change: Shown) => Correction | undefined;
  isSaving: boolean;
}

interface Saving {
  change: Shown;
  correction: Correction | undefined;
  onSaved?: () => void;
}

/** Stores a reviewer's corrections on the server, one after the other. `onMoved` is told what each made of the changes. */
export function useCorrections(onMoved: (changes: Shown[]) => void): Corrections {
  const [unsaved, setUnsaved] = useState<Saving[]>([]);
  // Corrections in quick succession each start from the last one's outcome, which the screen has yet to load.
  const latest = useRef(new Map<number, string>());
  const saving = useMutation({
    scope: { id: 'corrections' },
    async mutationFn({ change: { id, fingerprint }, correction, onSaved }: Saving) {
      const shown = latest.current.get(id) ?? fingerprint;
      const moved = await client.approvals.saveCorrection.mutate({ change: id, fingerprint: shown, correction });
      for (const change of moved) latest.current.set(change.id, change.fingerprint);
      onMoved(moved);
      await reload(['writes']);
      onSaved?.();
    },
    onSettled: (_answer, _error, done) => setUnsaved((all) => all.filter((each) => each !== done)),
  });
  return {
    save(change, correction, onSaved) {
      if (unsaved.length === 0) latest.current.clear();
      const next = { change, correction, onSaved };
      setUnsaved((all) => [...all, next]);
      saving.mutate(next);
    },
    unsaved: ({ id }) => unsaved.findLast(({ change }) => change.id === id)?.correction,
    isSaving: unsaved.length > 0,
  };
}
