import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { DAY } from '../../server/common/time.ts';
import { pruneStore } from '../../server/store/retention.ts';
import { pruneWrites } from '../../server/writes/store/write-retention.ts';
import { type Subject, SUBJECTS } from '../contract/subjects.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { DONE_ONCE, threeWrites, UNTOUCHED } from '../trust/three-writes.ts';

let site: Subject;
let proxy: FaultProxy;
let desk: Desk;
let auto: TestAgent;
let careful: TestAgent;
const siteFile = () => ({ ...site.file, url: proxy.url });
const statusOf = (write: number) => desk.statusOf(write);
const insert = (title: string, more = {}) => ({ panel: site.panel, fields: { ...site.required, title, ...more } });
const pragma = (text: string) => desk.core.store.database.pragma(text);
const long = { body: 'A long text. '.repeat(5000) };

beforeAll(async () => {
  site = await SUBJECTS.find(({ name }) => name.endsWith('by token'))!.start();
  proxy = await startFaultProxy(site.url);
});
beforeEach(async () => {
  desk = await startDesk();
  const added = await desk.addSite(siteFile());
  [auto, careful] = [await desk.addAgent(added, { mode: 'auto' }), await desk.addAgent(added)];
});
afterEach(async () => {
  vi.useRealTimers();
  proxy.reset();
  await desk.close();
});
afterAll(async () => {
  await proxy.stop();
  await site.close();
});

// SQLite's own limits raise the errors that a full or a read-only disk does.
describe.each([
  ['full', 'disk_full', 'The disk is full', 'max_page_count = 1', 'max_page_count = 1000000'],
  ['read-only', 'store_read_only', 'cannot write to its data folder', 'query_only = ON', 'query_only = OFF'],
])('a disk that turns %s', (state, code, message, breaking, mending) => {
  it('is named, and nothing is sent that could not be stored first', async () => {
    const { approval_id } = await careful.call('save_record', insert(`Queued, ${state}`, long));
    pragma(breaking);
    // The refusal may come as early as the noting of the token's use.
    for (const agent of [auto, careful])
      await expect(agent.call('save_record', insert(`Refused, ${state}`, long))).rejects.toThrow(message);
    const refusal = await desk.api.approvals.approve.mutate({ writes: [approval_id] }).then(
      ({ obstacle }) => obstacle,
      (error) => error.data.problem,
    );
    expect([refusal.code, proxy.requests.filter(isWrite)]).toEqual([code, []]);

    pragma(mending);
    await desk.approve(approval_id);
    await expect.poll(() => statusOf(approval_id)).toBe('applied');
    expect([await site.countTitled(`Queued, ${state}`), await site.countTitled(`Refused, ${state}`)]).toEqual([1, 0]);
  });
});

it('records a write whose outcome the disk refused once it is mended, with no restart', async () => {
  const input = insert('On its way');
  const hold = proxy.hold('after', isWrite);
  const answer = auto.attempt('save_record', input);
  await hold.reached;
  pragma('query_only = ON');
  hold.release();
  expect((await answer).text).toMatch(/Do not (repeat it|send it again)/);

  pragma('query_only = OFF');
  await expect.poll(() => statusOf(1)).toBe('applied');
  expect(await auto.call('save_record', input)).toMatchObject({ repeated: true });
  expect(await site.countTitled('On its way')).toBe(1);
});

it('keeps decisions while the secrets key is lost, and applies them once the login is entered again', async () => {
  const { queue, onSite } = await threeWrites(site, auto);
  const writes = await queue(careful);
  rmSync(join(desk.home, 'secrets.key'));
  await desk.restart();
  // The first request may still take a connection to the server that has stopped.
  await expect.poll(() => desk.api.sites.list.query()).toHaveLength(1);
  expect((await desk.api.approvals.approve.mutate({ writes })).obstacle).toMatchObject({ code: 'secrets_key_lost' });
  expect(await auto.fail('save_record', insert('No key'))).toMatchObject({ code: 'secrets_key_lost' });
  expect(await onSite()).toEqual(UNTOUCHED);

  await desk.api.sites.add.mutate({ file: siteFile(), replacing: 'news' });
  await expect.poll(onSite).toEqual(DONE_ONCE);
  await desk.restart();
  expect(await desk.core.sites.recheck(desk.core.sites.named('news'))).not.toContainEqual(
    expect.objectContaining({ status: 'failed' }),
  );
  expect([writes.map(statusOf), await site.countTitled('No key')]).toEqual([Array(3).fill('applied'), 0]);
});

it('sends in the order of approval when the clock is set back', async () => {
  const queued = [];
  for (const title of ['Second', 'First']) queued.push((await careful.call('save_record', insert(title))).approval_id);
  await proxy.stop();
  await desk.approve(queued[1]);
  vi.setSystemTime(Date.now() - DAY);
  await desk.approve(queued[0]);
  await proxy.start();
  await expect.poll(() => site.countTitled('Second')).toBe(1);
  expect(proxy.requests.filter(isWrite).map(({ body }) => /First|Second/.exec(String(body))?.[0])).toEqual([
    'First',
    'Second',
  ]);
});

it('keeps the queue and the history, and knows a retry, when the clock jumps years ahead', async () => {
  const { approval_id } = await careful.call('save_record', insert('Waiting'));
  const input = { ...insert('Before the jump'), __tool_call_id: 'one' };
  const hold = proxy.hold('before', isWrite);
  const answer = auto.fail('save_record', input);
  await hold.reached;
  hold.cut();
  await answer;
  await desk.api.approvals.settle.mutate({ change: (await desk.changesOf(2))[0]!.id, verdict: 'send_again' });

  vi.setSystemTime(Date.now() + 2000 * DAY);
  await pruneStore(desk.core.store);
  await pruneWrites(desk.core.store, desk.core.files);
  await auto.call('save_record', input);
  expect([statusOf(approval_id), await site.countTitled('Before the jump')]).toEqual(['pending', 1]);
  expect((await desk.api.history.list.query({})).writes).toHaveLength(1);
});
