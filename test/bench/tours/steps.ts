import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { faults } from '../../support/fault-proxy.ts';
import { FIRST_POST } from '../seeds.ts';
import type { Stage } from '../wide.ts';

const WAIT_LIMIT_MS = 60_000;

export const post = (offset: number) => ({ panel: 'posts', id: FIRST_POST + offset });

/** Calls a procedure by its path, so that its name in the table is the one that was called. */
export function callers({ desk, once, repeated }: Stage) {
  const at = (label: string) =>
    label
      .split(',')[0]!
      .split('.')
      .reduce((router: any, name) => router[name], desk.api);
  const named = (label: string) => label.replace(/^[\w.]+/, 'API `$&`');
  return {
    query: (label: string, input?: unknown) => repeated(named(label), () => at(label).query(input)),
    mutate: (label: string, input?: unknown): Promise<any> => once(named(label), () => at(label).mutate(input)),
  };
}

export async function until(holds: () => Promise<boolean>) {
  for (const end = performance.now() + WAIT_LIMIT_MS; !(await holds()); await sleep(20))
    assert.ok(performance.now() < end, `Never held: ${String(holds)}`);
}

/** A hundred posts that only bulk edits touch. */
export const HUNDRED_POSTS = { panel: 'posts', ids: Array.from({ length: 100 }, (_, at) => post(100 + at).id) };

export async function queued({ desk }: Stage, offset: number, field = 'title', value: unknown = 'To review') {
  const answer = await desk.agent.call('set_field', { ...post(offset), field, value });
  const write: number = answer.approval_id;
  return { write, writes: [write], change: (await desk.api.approvals.get.query({ write })).changes[0]!.id };
}

type Queued = Awaited<ReturnType<typeof queued>>;

/** Approved after a colleague's edit. */
export async function stale(stage: Stage, offset: number) {
  const write = await queued(stage, offset);
  await stage.site.sql("UPDATE wp_posts SET post_title = 'By a colleague' WHERE ID = ?", [post(offset).id]);
  await stage.desk.api.approvals.approve.mutate(write);
  return write;
}

/** Sent, with no answer and no effect. */
export async function uncertain(stage: Stage, offset: number) {
  const write = await queued(stage, offset);
  stage.site.proxy.inject(faults.cutBefore(), { when: ({ method }) => method === 'POST', times: 1 });
  await stage.desk.api.approvals.approve.mutate(write);
  return write;
}

/** Runs `work` on a write that is approved and waits for the site. */
export async function whileOffline(stage: Stage, offset: number, work: (write: Queued) => Promise<unknown>) {
  const { site, desk } = stage;
  const write = await queued(stage, offset);
  await site.proxy.stop();
  await desk.api.approvals.approve.mutate(write);
  await work(write);
  await site.proxy.start();
  await desk.api.sites.check.mutate({ site: site.file.name });
}
