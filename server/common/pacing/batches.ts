/** Splits a list into runs whose weight stays within the limit. A heavier item has a run of its own. */
export function batches<Item>(
  items: readonly Item[],
  limit: number,
  weigh: (item: Item) => number = () => 1,
): Item[][] {
  const runs: Item[][] = [];
  let room = -1;
  for (const item of items) {
    const weight = weigh(item);
    if (weight > room) {
      runs.push([]);
      room = limit;
    }
    runs.at(-1)?.push(item);
    room -= weight;
  }
  return runs;
}
