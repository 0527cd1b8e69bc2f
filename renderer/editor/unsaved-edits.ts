import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { EditPlace, Typing, UnsavedEdit } from '../../server/writes/store/review/unsaved-edits.ts';
import { api, client } from '../api/client.ts';
import { reloadQueries } from '../api/live.ts';

export function useUnsavedEdits(): UnsavedEdit[] {
  return useQuery(api.review.unsavedEdits.queryOptions()).data ?? [];
}

export function useUnsavedEdit({ change, name, passage }: EditPlace): UnsavedEdit | undefined {
  return useUnsavedEdits().find((edit) => edit.change === change && edit.name === name && edit.passage === passage);
}

interface KeptTyping {
  /** Null discards it. */
  keep: (typing: Typing | null) => void;
  /** Once nothing is on its way to the server. */
  stored: () => Promise<void>;
}

/** Sends each keystroke to the server, one request at a time. Those that come meanwhile go as one. */
export function useKeptTyping(place: EditPlace): KeptTyping {
  const sending = useRef(Promise.resolve());
  const newest = useRef(0);
  useEffect(() => () => void sending.current.then(() => reloadQueries(api.review.unsavedEdits.queryFilter())), []);
  return {
    keep(typing) {
      const turn = ++newest.current;
      sending.current = sending.current
        .then(() => (turn === newest.current ? client.approvals.keepTyping.mutate({ ...place, typing }) : undefined))
        // The words are still in the editor, and go whole with the next keystroke. Saving reports a server that is gone.
        .catch(() => {});
    },
    stored: () => sending.current,
  };
}
