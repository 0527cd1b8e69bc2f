import PQueue from 'p-queue';
import type { Change, PlannedChange } from '../../server/writes/model/change.ts';
import type { Fault, SeenRequest } from '../support/fault-proxy.ts';
import type { Paper } from './papers.ts';

const MARKED_FIELDS = ['title', 'summary', 'body', 'excerpt', 'content'];

/** Every value in the model holds marks such as `(a17)`, each made once, so an effect is the marks that go and come. */
export type Effect = { lost: string[]; gained: string[] };

export function marksIn(values: Record<string, unknown> | undefined): string[] {
  return MARKED_FIELDS.flatMap((name) => JSON.stringify(values?.[name] ?? '').match(/\([a-z]+\d+\)/g) ?? []).sort();
}

function effectBetween(before?: Record<string, unknown>, after?: Record<string, unknown>): Effect {
  const [lost, gained] = [marksIn(before), [] as string[]];
  for (const mark of marksIn(after)) {
    if (lost.includes(mark)) lost.splice(lost.indexOf(mark), 1);
    else gained.push(mark);
  }
  return { lost, gained };
}

export const shownEffect = (plan: PlannedChange) => effectBetween(plan.before, plan.after);

export type Sent = { id?: number; change?: Change; reason: string | null };

/**
 * Notes which stored changes each write carries as it leaves (`departures`), and, next to the site, what it really
 * did there (`arrivals`), however much later that is.
 */
export function watchSite(
  paper: Paper,
  sentAs: (id?: number) => Sent | undefined,
  landed: (effect: Effect, sent: Sent) => void,
) {
  const turns = new PQueue({ concurrency: 1 });
  const cargo = new WeakMap<SeenRequest, Sent[]>();
  const departures: Fault = (seen, forward) => {
    const sent = paper.idsIn(seen).map(sentAs);
    if (sent.includes(undefined)) return 'cut';
    cargo.set(seen, sent as Sent[]);
    return forward();
  };
  const arrivals: Fault = (seen, forward) =>
    turns.add(async () => {
      const before = await paper.articles();
      const answer = await forward();
      const after = await paper.articles();
      for (const sent of cargo.get(seen)!) {
        const id = sent.id ?? [...after.keys()].find((key) => !before.has(key))!;
        landed(effectBetween(before.get(id), after.get(id)), sent);
      }
      return answer;
    });
  return { departures, arrivals, cargoOf: (seen: SeenRequest) => cargo.get(seen)!, idle: () => turns.onIdle() };
}
