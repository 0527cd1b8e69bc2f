import { describe, expect, it } from 'vitest';
import { batches } from '../../server/common/pacing/batches.ts';
import { MAX_OUTSTANDING_ON_A_RECORD } from '../../server/writes/plan/record-views.ts';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();

describe('arguments as a model sends them', () => {
  it('may give a list as one item, as JSON text or with commas', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    for (const fields of ['["title", "summary"]', 'title, summary'])
      expect(Object.keys((await agent.call('get_record', { ...article, fields })).fields)).toEqual([
        'title',
        'summary',
      ]);
    expect((await agent.call('claim_items', { panel: 'articles', ids: article.id })).claimed).toEqual([article.id]);
    const { approval_id } = await agent.call('delete_record', article);
    const { writes } = await agent.call('approval_status', { ids: String(approval_id), status: 'Pending' });
    expect(writes).toMatchObject([{ approval_id }]);
  });

  it('may give a text as a number, and a flag in capitals', async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article('<p>In 1871 and 1872.</p>')];
    expect((await agent.call('find_text', { text: 1871, panels: 'articles' })).matches).toMatchObject([article]);
    const replacing = { find: 1871, replace: 1971, panels: 'articles', ids: article.id };
    expect(await agent.call('replace_text', { ...replacing, __dry_run: 'True' })).toMatchObject({ dry_run: true });
    await agent.call('replace_text', replacing);
    await agent.call('edit_text', { ...article, field: 'body', edits: [{ find: 1872, replace: 1972 }] });
    expect((await room.stored(article)).body).toBe('<p>In 1971 and 1972.</p>');
  });

  it('may not give a text as a number that has lost digits on the way', async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article('<p>Only 19.90</p>')];
    for (const edit of [
      { find: 19.9, replace: 25 },
      { find: '19.90', replace: 2 ** 63 },
    ])
      await agent.fail('edit_text', { ...article, field: 'body', edits: [edit] });
    expect((await room.stored(article)).body).toBe('<p>Only 19.90</p>');
  });

  it('find lines across a site however they end', async () => {
    const [agent, article] = [await room.agent(), await room.article('<p>Quay\r\nSide</p>')];
    expect((await agent.call('find_text', { text: 'Quay\nSide' })).matches).toMatchObject([article]);
  });

  it('do not replace a note by the null or empty text that stands for no value', async () => {
    const agent = await room.agent();
    await agent.call('remember', { key: 7, value: 'Kept' });
    for (const none of [null, ''])
      expect(await agent.call('recall', { key: '7', prefix: none, value: none })).toEqual({ key: '7', value: 'Kept' });
    expect((await agent.call('recall', { key: '', prefix: '' })).items).toHaveLength(1);
  });

  it('may give the list in a field as JSON text, an id with spaces, and null for no filter', async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article()];
    await agent.call('save_record', { ...article, id: ` ${article.id} `, fields: { gallery: '[2, 1]' }, params: '{}' });
    expect((await agent.call('get_record', article)).fields.gallery).toEqual([2, 1]);
    const { rows } = await agent.call('list_rows', { panel: 'articles', filters: { id: article.id, title: null } });
    expect(rows).toMatchObject([{ id: article.id }]);
  });

  it('are the same write when a retry spells them another way', async () => {
    const [agent, fields] = [await room.agent(), { title: 'Once', category_id: 1 }];
    const { approval_id } = await agent.call('save_record', { panel: 'articles', fields });
    const again = await agent.call('save_record', { panel: 'articles', id: '', fields: JSON.stringify(fields) });
    expect(again.approval_id).toBe(approval_id);
  });

  it('are told how a text is stored, and where an id belongs', async () => {
    const [agent, article] = [await room.agent(), await room.article('<p>a&nbsp;b\r\nc</p>')];
    const missed = await agent.fail('edit_text', { ...article, field: 'body', edits: { find: 'a b\nc', replace: '' } });
    expect(missed.extra.nearest).toBe('a&nbsp;b\r\nc');
    const { error } = await agent.fail('save_record', { panel: 'articles', fields: { id: article.id, title: 'T' } });
    expect(error).toContain('give id beside fields');
  });

  it('do not cut a claim short by claiming again for less', async () => {
    const [agent, other, { panel, id }] = [await room.agent(), await room.agent(), await room.article()];
    const { expires_at } = await agent.call('claim_items', { panel, ids: [id], minutes: 120 });
    await agent.call('claim_items', { panel, ids: [id], minutes: 1 });
    expect((await other.call('claim_items', { panel, ids: [id] })).blocked).toEqual([{ id, until: expires_at }]);
  });
});

describe('large work', () => {
  it('is refused in a gallery of more pictures than any has', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    const gallery = Array.from({ length: 10_001 }, (_, index) => index + 1);
    const { extra } = await agent.fail('save_record', { ...article, fields: { gallery } });
    expect(extra.validation_errors).toEqual({ gallery: 'takes 10000 items at most' });
  });

  it('takes edits that arrive together on one record, up to the limit', async () => {
    const marks = Array.from({ length: MAX_OUTSTANDING_ON_A_RECORD }, (_, index) => `[${index}]`);
    const agent = await room.agent();
    const { id } = await agent.call('save_record', {
      panel: 'articles',
      fields: { title: 'Long', category_id: 1, body: marks.join(' ') },
    });
    const edit = (find: string) => ({ panel: 'articles', id, field: 'body', edits: [{ find, replace: 'Done' }] });
    for (const together of batches(marks.slice(1), 10))
      await Promise.all(together.map((mark) => agent.call('edit_text', edit(mark))));
    const { fields } = await agent.call('get_record', { panel: 'articles', id });
    expect(fields.body).toBe(`[0]${' Done'.repeat(marks.length - 1)}`);
    expect(await agent.fail('edit_text', edit('[0]'))).toMatchObject({ code: 'record_queue_full' });
  });
});
