import { canonicalJson } from '../../../common/json.ts';
import type { Change } from '../../model/change.ts';
import type { Candidate } from '../../store/sending-queue.ts';
import type { Pace, Paced } from './pace.ts';
import type { Suspects } from './suspects.ts';

export interface Batch extends Paced {
  changes: Change[];
  turns: string[];
  /** Changes that share this may go in one request, or after one check. */
  key?: string;
  room: number;
}

function collectionOf(recordKey: string): string {
  return recordKey.slice(0, recordKey.lastIndexOf('#'));
}

/** Changes that share this are sent one after the other. Inserts keep their order within a panel. */
function turnOf({ kind, recordKey }: Candidate): string {
  return kind === 'insert' ? `${collectionOf(recordKey)}#new` : recordKey;
}

function panelOf({ plan: { operation } }: Change): string | undefined {
  return 'address' in operation && operation.kind !== 'insert' ? canonicalJson(operation.address) : undefined;
}

export interface Traffic {
  pace: Pace;
  suspects: Suspects;
  running: Batch[];
}

/** Fills the free lanes with the next changes. */
export function nextBatches(
  candidates: Candidate[],
  load: (changeId: number) => Change,
  { pace, suspects, running }: Traffic,
): Batch[] {
  const taken = new Set(running.flatMap(({ turns }) => turns));
  const waiting = candidates
    .toSorted((a, b) => suspects.rankOf(a.id) - suspects.rankOf(b.id))
    .filter((candidate) => !taken.has(turnOf(candidate)) && taken.add(turnOf(candidate)));
  const batches: Batch[] = [];
  const freeLanes = (lanes: Batch['lanes']): number => {
    const busy = [...running, ...batches];
    return Math.min(
      pace.limits.lanes - busy.length,
      lanes.count - busy.filter((batch) => batch.lanes === lanes).length,
    );
  };
  // Spread over the free lanes: the site works on each batch with one processor.
  const share = Math.ceil(waiting.length / Math.max(1, freeLanes(pace.saves)));
  for (const candidate of waiting) {
    const lanes = candidate.kind === 'upload' ? pace.uploads : pace.saves;
    const goesAlone = suspects.rankOf(candidate.id) > 0;
    const open = batches.filter(
      ({ room, turns: [first = ''] }) =>
        !goesAlone && room > 0 && collectionOf(first) === collectionOf(candidate.recordKey),
    );
    if (open.length === 0 && freeLanes(lanes) <= 0) continue;
    const change = load(candidate.id);
    const panel = panelOf(change);
    const key = candidate.kind === 'remove_file' ? candidate.kind : panel;
    let batch = open.find((other) => other.key === key);
    if (!batch && freeLanes(lanes) > 0) {
      // Removals are not spread, since each batch of them costs a look at the whole site.
      const most = panel === undefined ? pace.limits.batchSize : Math.min(pace.sizeFor(panel), share);
      const room = key === undefined || goesAlone ? 1 : most;
      batches.push((batch = { lanes, panel, key, room, changes: [], turns: [], startedAt: performance.now() }));
    }
    if (!batch) continue;
    batch.room--;
    batch.changes.push(change);
    batch.turns.push(turnOf(candidate));
  }
  return batches;
}
