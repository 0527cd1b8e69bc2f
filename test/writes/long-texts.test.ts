import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();
const STORED_BYTES = `SELECT (SELECT total(octet_length(plan)) FROM change_plans)
  + (SELECT total(octet_length(result) + coalesce(octet_length(intent), 0)) FROM change_results)
  + (SELECT total(octet_length(body)) FROM text_pieces) AS bytes`;
const storedBytes = () => room.desk.core.store.get(STORED_BYTES).bytes;

it('history keeps a long text once, then only what each edit changes, and nothing when it is pruned', async () => {
  const line = (at) => `<p>פסקה ${at} 😀 ${hash('md5', String(at))} of a long report about the harbour.</p>`;
  const body = Array.from({ length: 10_000 }, (_, at) => line(at)).join('\n');
  const [agent, article] = [await room.agent(), await room.article(body)];
  const edit = async (at) => {
    const edits = [{ find: `פסקה ${at} `, replace: `סעיף ${at} ` }];
    const { approval_id } = await agent.call('edit_text', { ...article, field: 'body', edits });
    await room.desk.approve(approval_id);
    return approval_id;
  };
  const writes = [await edit(20)];
  const afterOne = storedBytes();
  writes.push(await edit(5000));
  expect(afterOne).toBeLessThan(Buffer.byteLength(body) / 2);
  expect(storedBytes() - afterOne).toBeLessThan(Buffer.byteLength(body) / 25);

  await room.desk.restart();
  await room.desk.api.history.undo.mutate({ writes });
  expect((await room.stored(article)).body === body).toBe(true);
  room.desk.core.store.run('DELETE FROM writes');
  expect(storedBytes()).toBe(0);
});

it('a text that looks like a list of pieces stays as it is', async () => {
  const summary = '\uFDD0pieces 1';
  const queued = await (await room.agent()).call('save_record', { ...(await room.article()), fields: { summary } });
  expect((await room.change(queued)).plan.after).toEqual({ summary });
});
