import PQueue from 'p-queue';
import type { Core } from '../../server/core.ts';
import type { Change, PlannedChange } from '../../server/writes/model/change.ts';
import type { Fault } from '../support/fault-proxy.ts';
import type { TestStandIn } from '../support/stand-in.ts';

export const PARTS = ['title', 'summary', 'body'] as const;

/** Every value in the model holds marks such as `[a17]`, each made once, so an effect is the marks that go and come. */
export type Effect = { lost: string[]; gained: string[] };

export function marksIn(values: Record<string, unknown> | undefined): string[] {
  return PARTS.flatMap((part) => JSON.stringify(values?.[part] ?? '').match(/\[\w+\]/g) ?? []).sort();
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

/** Stands next to the site and notes what each write really did there, and which stored change was being sent. */
export function watchSite(site: TestStandIn, core: () => Core, landed: (effect: Effect, change?: Change) => void) {
  const turns = new PQueue({ concurrency: 1 });
  const newest = async () => (await site.sql('SELECT * FROM CRM_articles ORDER BY id DESC LIMIT 1'))[0];
  const fault: Fault = (seen, forward) =>
    turns.add(async () => {
      if (!core().store.database.open) return 'cut';
      const { id } = JSON.parse(String(seen.body)).params.arguments;
      const change = core()
        .writes.stored.where("status = 'sending'")
        .find(({ recordKey, plan }) => (id ? recordKey.endsWith(`#${id}`) : plan.operation.kind === 'insert'));
      const before = id ? await site.row('articles', id) : undefined;
      const answer = await forward();
      landed(effectBetween(before, id ? await site.row('articles', id) : await newest()), change);
      return answer;
    });
  return { fault, idle: () => turns.onIdle() };
}
