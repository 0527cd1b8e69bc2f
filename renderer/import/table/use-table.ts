import { useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { movedBefore } from '../../../server/media/imports/placing/gallery-order.ts';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import type { MediaCaption } from '../../../server/sites/contract/media-store.ts';
import { api, client, type Inputs } from '../../api/client.ts';

export type TableFilter = Omit<Inputs['imports']['order'], 'id'>;

export interface Table {
  query: UseQueryResult<number[], unknown>;
  order: number[];
  caption: (files: number[], words: MediaCaption) => Promise<void>;
  include: (files: number[], isIncluded: boolean) => void;
  /** Answers the new order. */
  move: (files: number[], before: number | undefined) => number[];
}

/** What is done to a draft goes one after another, so that nothing overtakes an earlier change, nor the start any. */
export const scopeOf = (importId: number): { id: string } => ({ id: `import ${importId}` });

/** The files of one list in their order, and what can be done to them. */
export function useTable({ id, counts }: ImportView, filter: TableFilter): Table {
  const live = api.imports.order.queryOptions({ id, ...filter }, { gcTime: 0 });
  // A picture must not slip away from under the hand that is giving it alt text.
  const isFrozen = filter.withoutAlt && counts.unexamined === 0;
  const query = useQuery({
    queryKey: isFrozen ? ['frozen order', id] : live.queryKey,
    queryFn: () => client.imports.order.query({ id, ...filter }),
    placeholderData: (earlier) => earlier,
    gcTime: 0,
  });
  const [arranged, setArranged] = useState<number[]>();
  const order = arranged ?? query.data ?? [];
  const { mutate, mutateAsync } = useMutation({
    scope: scopeOf(id),
    mutationFn: (send: () => Promise<void>) => send(),
  });
  return {
    query,
    order,
    caption: (files, words) => mutateAsync(() => client.imports.caption.mutate({ id, files, words })),
    include: (files, isIncluded) => mutate(() => client.imports.include.mutate({ id, files, isIncluded })),
    move(files, before) {
      const next = movedBefore(order, files, before);
      setArranged(next);
      mutateAsync(() => client.imports.move.mutate({ id, files, before }))
        .then(() => query.refetch())
        .catch(() => undefined)
        .finally(() => setArranged((latest) => (latest === next ? undefined : latest)));
      return next;
    },
  };
}
