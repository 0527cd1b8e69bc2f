import { expect, it } from 'vitest';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();

it('takes the empty values that a PHP script sends for what it leaves out', async () => {
  const agent = await room.agent();
  const plain = await agent.call('list_rows', { panel: 'articles' });
  expect(await agent.call('list_rows', { panel: 'articles', filters: [], params: [], order_dir: '' })).toEqual(plain);
});

it('filters by the label that a list shows as by its key', async () => {
  const agent = await room.agent();
  const having = (state: string) => ({ panel: 'articles', filters: { is_active: state } });
  expect(await agent.call('list_rows', having('published'))).toEqual(await agent.call('list_rows', having('1')));
  expect((await agent.fail('list_rows', having('live'))).extra.valid).toEqual(['Draft', 'Published']);
});

it("tells the reviewer and the agent why the site's form refused an approved write", async () => {
  const agent = await room.agent();
  const { approval_id } = await agent.call('save_record', { ...(await room.article()), fields: { color: 'red' } });
  await room.desk.approve(approval_id);
  const [{ error, extra }] = (await agent.call('approval_status', { ids: [approval_id] })).writes;
  expect(error).toContain(`color: ${extra.validation_errors.color}`);
});

it("writes a compound field's own parts, and no other field of the same name", async () => {
  const [agent, article] = await Promise.all([room.agent({ mode: 'auto' }), room.article()]);
  await agent.call('save_record', { ...article, fields: { seo: { meta_title: 'For search' } } });
  const refusal = await agent.fail('save_record', { ...article, fields: { seo: { title: 'For search' } } });
  expect(refusal.extra.unknown_fields).toEqual(['seo.title']);
  expect(await room.stored(article)).toMatchObject({ title: `Story ${article.id}`, meta_title: 'For search' });
});

it("does not let an agent rewrite its own article from memory over a colleague's edit", async () => {
  const agent = await room.agent({ mode: 'auto' });
  const fields = { title: 'Mine', category_id: 1, body: '<p>One.</p>' };
  const article = { panel: 'articles', id: (await agent.call('save_record', { panel: 'articles', fields })).id };
  const edit = (find: string, replace: string) =>
    agent.call('edit_text', { ...article, field: 'body', edits: [{ find, replace }] });
  const rewrite = (body: string) => ({ ...article, fields: { body } });
  await edit('One', 'First');
  await agent.call('save_record', rewrite('<p>Two.</p>'));
  await room.colleagueSets(article, 'body', '<p>Two.</p><p>By a colleague.</p>');
  expect((await agent.fail('save_record', rewrite('<p>Three.</p>'))).code).toBe('stale');
  await edit('Two', 'Second');
  expect((await agent.fail('save_record', rewrite('<p>Three.</p>'))).code).toBe('stale');
  await agent.call('get_record', article);
  await agent.call('save_record', rewrite('<p>Three.</p><p>By a colleague.</p>'));
  expect((await room.stored(article)).body).toBe('<p>Three.</p><p>By a colleague.</p>');
});

it('says before a deletion which columns undo cannot bring back', async () => {
  const { cautions } = await (await room.agent()).call('delete_record', await room.article());
  expect(cautions).toContain('Undo cannot bring back: views, date_created.');
});

it('undoes a new article with its own later changes, on a token that cannot read them exactly', async () => {
  await room.desk.addSite(room.site.tokenFile(room.site.tokens.withoutSql, 'lossy'));
  const agent = await room.desk.addAgent('lossy');
  const insert = await agent.call('save_record', { panel: 'articles', fields: { title: 'New', category_id: 1 } });
  const publishing = await agent.call('form_action', { panel: 'articles', id: insert.id, action: 'Publish' });
  const writes = [insert.approval_id, publishing.approval_id];
  await room.desk.approve(...writes);
  const id = (await room.change(insert)).result.id as number;
  const { writeId } = await room.desk.core.writes.undo({ writes }, 'app');
  await room.desk.core.writes.waitForSending([writeId]);
  expect(await room.site.row('articles', id)).toBeUndefined();
});
