import sharp from 'sharp';
import { expect, it } from 'vitest';
import { useProxiedDesk } from '../faults/proxied-desk.ts';
import { faults, type SeenRequest } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { startTestStandIn } from '../support/stand-in.ts';

const panel = 'articles';
const rig = useProxiedDesk(() => startTestStandIn().then((site) => ({ ...site, file: site.tokenFile() })));
const insert = (title: string) => ({ panel, fields: { title, category_id: 1 } });
const isUpload = ({ body }: SeenRequest) => body.includes('"import_media"');
const square = (background: string) => sharp({ create: { width: 8, height: 8, channels: 3, background } });

/** A write of the automatic agent that never reaches the site. */
async function lose(input: Record<string, unknown>): Promise<number> {
  rig.proxy.inject(faults.cutBefore(), { when: isWrite, times: 1 });
  return (await rig.auto.fail('save_record', input)).extra.approval_id;
}

it.each([
  ['found', 'cut'],
  ['read back', 'release'],
] as const)("does not undo a colleague's edit that was made before the write was %s", async (summary, ending) => {
  const { title } = (await rig.site.row('articles', 3))!;
  const hold = rig.proxy.hold('after', isWrite);
  const { approval_id } = await rig.careful.call('save_record', { panel, id: 3, fields: { title: ending } });
  const approving = rig.desk.approve(approval_id);
  await hold.reached;
  await rig.site.sql('UPDATE CRM_articles SET summary = ? WHERE id = 3', [summary]);
  hold[ending]();
  await approving;
  await expect.poll(() => rig.statusOf(approval_id)).toBe('applied');
  await rig.desk.api.history.undo.mutate({ writes: [approval_id] });
  expect(await rig.site.row('articles', 3)).toMatchObject({ title, summary });
});

it('does not take the record of a like insert, which is still on its way, for its own', async () => {
  const lost = await lose(insert('Alike'));
  const hold = rig.proxy.hold('after', isWrite);
  const { approval_id } = await rig.careful.call('save_record', insert('Alike'));
  const approving = rig.desk.approve(approval_id);
  await hold.reached;
  expect(await rig.settle(lost, 'not_applied')).toBe('rejected');
  hold.release();
  expect(await approving).toMatchObject([{ status: 'applied' }]);
});

it('tells an agent at once which write its own waits for, however busy the site is', async () => {
  const lost = await lose({ panel, id: 5, fields: { title: 'First' } });
  const hold = rig.proxy.hold('before', isWrite);
  const other = rig.auto.call('save_record', insert('Busy'));
  await hold.reached;
  const waiting = await rig.auto.call('save_record', { panel, id: 5, fields: { title: 'Second' } });
  expect(waiting).toMatchObject({ in_progress: true, note: expect.stringContaining(`builds on write ${lost}`) });
  hold.release();
  await other;
  expect(await rig.settle(lost, 'send_again')).toBe('applied');
  await expect.poll(async () => (await rig.site.row('articles', 5))!.title).toBe('Second');
});

it("takes a person's word while the site is down, but sends nothing again unchecked", async () => {
  const lost = await lose(insert('Offline'));
  rig.proxy.inject(faults.maintenance());
  await expect(rig.settle(lost, 'send_again')).rejects.toThrow('maintenance');
  expect(await rig.settle(lost, 'not_applied')).toBe('rejected');
});

it('makes a second record for an identical call whose first answer arrived', async () => {
  const first = await rig.auto.call('save_record', insert('Twice'));
  expect((await rig.auto.call('save_record', insert('Twice'))).id).toBe(first.id + 1);
});

it('gives its caption to a file whose upload was cut before that', async () => {
  rig.proxy.inject(faults.cutAfter(), { when: isUpload, times: 1 });
  const photo = await square('red')
    .withExif({ IFD0: { ImageDescription: 'A red square' } })
    .jpeg()
    .toBuffer();
  const { storage_id } = await rig.auto.call('import_media', { data: photo.toString('base64'), filename: 'red.jpg' });
  expect((await rig.site.row('storage', storage_id))!.description).toBe('A red square');
});

it('keeps a record whose insert could not be read back, once a colleague has written in it', async () => {
  const hold = rig.proxy.hold('after', isWrite);
  const { approval_id } = await rig.careful.call('save_record', insert('Not read back'));
  const approving = rig.desk.approve(approval_id);
  await hold.reached;
  rig.proxy.inject(faults.maintenance());
  hold.release();
  await approving;
  rig.proxy.reset();
  await rig.site.sql("UPDATE CRM_articles SET summary = 'Colleague' WHERE title = 'Not read back'");
  expect(await rig.undo(approval_id)).toMatchObject({ status: 'stale', result: { present: { summary: 'Colleague' } } });
});

it('takes a typed id for a lost insert only if that record can be the one', async () => {
  await rig.site.sql("INSERT INTO CRM_articles (id, title, category_id) VALUES (500, 'Typed', 1)");
  const lost = await lose(insert('Typed'));
  const { id: anothers } = await rig.auto.call('save_record', insert('By another write'));
  await rig.site.sql("INSERT INTO CRM_articles (id, title, category_id) VALUES (600, 'Unrelated', 1)");
  const name = (recordId: number, recordTitle?: string) => rig.settle(lost, 'applied', { recordId, recordTitle });
  await expect(name(999)).rejects.toThrow('has nothing under 999');
  await expect(name(500, 'Typed')).rejects.toThrow('was there before');
  await expect(name(anothers, 'By another write')).rejects.toThrow('another write');
  await expect(name(600)).rejects.toThrow('"Unrelated", which has none of the texts');
  await expect(name(600, 'Typed')).rejects.toThrow('"Unrelated", which has none of the texts');

  expect(await name(600, 'Unrelated')).toBe('applied');
  expect(await rig.undo(lost)).toMatchObject({ status: 'stale' });
  expect(await rig.site.row(panel, 600)).toBeDefined();
});

it('never deletes, in an undo, a file that a person named for a lost upload', async () => {
  rig.proxy.inject(faults.cutBefore(), { when: isUpload, times: 1 });
  const data = (await square('blue').png().toBuffer()).toString('base64');
  const lost = (await rig.auto.fail('import_media', { data, filename: 'blue.png' })).extra.approval_id;
  await expect(rig.settle(lost, 'applied', { recordId: 1 })).rejects.toThrow('has none of the texts');
  const recordTitle = await rig.desk.api.review.titleAt.query({
    change: (await rig.desk.changesOf(lost))[0]!.id,
    recordId: 1,
  });
  expect(await rig.settle(lost, 'applied', { recordId: 1, recordTitle: recordTitle! })).toBe('applied');
  await expect(rig.undo(lost)).rejects.toThrow('cannot be undone');
});
