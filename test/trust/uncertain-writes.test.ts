import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

const panel = 'articles';

let site: TestStandIn;
let proxy: FaultProxy;
let desk: Desk;
let auto: TestAgent;
let careful: TestAgent;
const statusOf = (write: number) => desk.core.writes.stored.write(write).status;
const insert = (title: string) => ({ panel, fields: { title, category_id: 1 } });

async function settle(write: number, verdict: 'applied' | 'not_applied' | 'send_again') {
  await desk.api.approvals.settle.mutate({ change: (await desk.changesOf(write))[0]!.id, verdict });
  return statusOf(write);
}

/** A write of the automatic agent that never reaches the site. */
async function lose(input: Record<string, unknown>): Promise<number> {
  proxy.inject(faults.cutBefore(), { when: isWrite, times: 1 });
  return (await auto.fail('save_record', input)).extra.approval_id;
}

beforeAll(async () => {
  [site, desk] = await Promise.all([startTestStandIn(), startDesk()]);
  proxy = await startFaultProxy(site.url);
  const added = await desk.addSite({ ...site.tokenFile(), url: proxy.url });
  [auto, careful] = [await desk.addAgent(added, { mode: 'auto' }), await desk.addAgent(added)];
});
afterEach(() => proxy.reset());
afterAll(async () => {
  await desk.close();
  await proxy.stop();
  await site.close();
});

it.each([
  ['found', 'cut'],
  ['read back', 'release'],
] as const)("does not undo a colleague's edit that was made before the write was %s", async (summary, ending) => {
  const { title } = (await site.row('articles', 3))!;
  const hold = proxy.hold('after', isWrite);
  const { approval_id } = await careful.call('save_record', { panel, id: 3, fields: { title: ending } });
  const approving = desk.approve(approval_id);
  await hold.reached;
  await site.sql('UPDATE CRM_articles SET summary = ? WHERE id = 3', [summary]);
  hold[ending]();
  await approving;
  await expect.poll(() => statusOf(approval_id)).toBe('applied');
  await desk.api.history.undo.mutate({ writes: [approval_id] });
  expect(await site.row('articles', 3)).toMatchObject({ title, summary });
});

it('does not take the record of a like insert, which is still on its way, for its own', async () => {
  const lost = await lose(insert('Alike'));
  const hold = proxy.hold('after', isWrite);
  const { approval_id } = await careful.call('save_record', insert('Alike'));
  const approving = desk.approve(approval_id);
  await hold.reached;
  expect(await settle(lost, 'not_applied')).toBe('rejected');
  hold.release();
  expect(await approving).toMatchObject([{ status: 'applied' }]);
});

it('tells an agent at once which write its own waits for, however busy the site is', async () => {
  const lost = await lose({ panel, id: 5, fields: { title: 'First' } });
  const hold = proxy.hold('before', isWrite);
  const other = auto.call('save_record', insert('Busy'));
  await hold.reached;
  const waiting = await auto.call('save_record', { panel, id: 5, fields: { title: 'Second' } });
  expect(waiting).toMatchObject({ in_progress: true, note: expect.stringContaining(`builds on write ${lost}`) });
  hold.release();
  await other;
  expect(await settle(lost, 'send_again')).toBe('applied');
  await expect.poll(async () => (await site.row('articles', 5))!.title).toBe('Second');
});

it("takes a person's word while the site is down, but sends nothing again unchecked", async () => {
  const lost = await lose(insert('Offline'));
  proxy.inject(faults.maintenance());
  await expect(settle(lost, 'send_again')).rejects.toThrow('maintenance');
  expect(await settle(lost, 'not_applied')).toBe('rejected');
});

it('makes a second record for an identical call whose first answer arrived', async () => {
  const first = await auto.call('save_record', insert('Twice'));
  expect((await auto.call('save_record', insert('Twice'))).id).toBe(first.id + 1);
});

it('gives its caption to a file whose upload was cut before that', async () => {
  proxy.inject(faults.cutAfter(), { when: ({ body }) => body.includes('"import_media"'), times: 1 });
  const photo = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .withExif({ IFD0: { ImageDescription: 'A red square' } })
    .jpeg()
    .toBuffer();
  const { storage_id } = await auto.call('import_media', { data: photo.toString('base64'), filename: 'red.jpg' });
  expect((await site.row('storage', storage_id))!.description).toBe('A red square');
});
