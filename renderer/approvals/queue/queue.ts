import { api, type Outputs, queryClient } from '../../api/client.ts';
import { reload, reloadQueries } from '../../api/live.ts';

export type Queue = Outputs['review']['queue'];
export type Group = Queue['groups'][number];
export type Card = Group['cards'][number];
export type Entry = { key: string; group: Group; card?: Card };

export function entriesOf(queue: Queue): Entry[] {
  return queue.groups.flatMap((group) => [
    { key: `group ${group.key}`, group },
    ...group.cards.map((card) => ({ key: String(card.ids[0]), group, card })),
  ]);
}

export function writeIdsOf(groups: Group[]): number[] {
  return groups.flatMap((group) => group.cards.flatMap((card) => card.ids));
}

export function cardsOf(queue: Queue): Card[] {
  return queue.groups.flatMap((group) => group.cards);
}

/** As the server has it now, whatever the screen holds. */
export async function loadQueue(): Promise<Queue | undefined> {
  const queryKey = api.review.queue.queryKey();
  await reloadQueries({ queryKey });
  return queryClient.getQueryData(queryKey);
}

/** The nearest card to review after the given writes: further down the list, or else from its top. */
export function cardAfter(queue: Queue, writeIds: number[]): Card | undefined {
  const done = new Set(writeIds);
  const cards = queue.groups.filter((group) => group.section !== 'waiting').flatMap((group) => group.cards);
  const isDone = (card: Card): boolean => card.ids.every((id) => done.has(id));
  const position = cards.findIndex((card) => card.ids.some((id) => done.has(id)));
  return cards.slice(position + 1).find((card) => !isDone(card)) ?? cards.find((card) => !isDone(card));
}

/** Ahead of the live update, so that what was just decided cannot be opened again as if it were next. */
export function dropFromQueue(writeIds: number[]): void {
  const done = new Set(writeIds);
  const queryKey = api.review.queue.queryKey();
  const wasLoading = queryClient.isFetching({ queryKey }) > 0;
  void queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, (queue) => {
    const groups = queue?.groups
      .map((group) => ({ ...group, cards: group.cards.filter(({ ids }) => !ids.every((id) => done.has(id))) }))
      .filter(({ cards }) => cards.length > 0);
    return queue && groups && { ...queue, groups };
  });
  if (wasLoading) void reload(['writes']);
}
