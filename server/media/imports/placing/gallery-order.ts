import type { RecordId } from '../../../sites/contract/panel.ts';

/**
 * A gallery that holds `present` and is to show all of `wanted`. Each missing picture follows the one before it in
 * `wanted`. Those that are there keep their places, which a colleague may have chosen, unless `reorders`.
 */
export function galleryOrder(present: RecordId[], wanted: RecordId[], reorders: boolean): RecordId[] {
  const [held, ours] = [new Set(present.map(String)), new Set(wanted.map(String))];
  const leading: RecordId[] = [];
  const runs = new Map<string, RecordId[]>();
  let run = leading;
  for (const id of wanted) {
    if (held.has(String(id))) runs.set(String(id), (run = []));
    run.push(id);
  }
  const inTurn = runs.values();
  const order = present.flatMap((id) => {
    if (!ours.has(String(id))) return [id];
    return [...leading.splice(0), ...((reorders ? inTurn.next().value : runs.get(String(id))) ?? [])];
  });
  return [...order, ...leading];
}

/** Puts some of a list, in their present order, before another, or else last. */
export function movedBefore(order: number[], ids: number[], before: number | undefined): number[] {
  const moving = new Set(ids);
  const from = before !== undefined && order.includes(before) ? order.indexOf(before) : order.length;
  const staying = (part: number[]): number[] => part.filter((id) => !moving.has(id));
  return [...staying(order.slice(0, from)), ...order.filter((id) => moving.has(id)), ...staying(order.slice(from))];
}
