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
