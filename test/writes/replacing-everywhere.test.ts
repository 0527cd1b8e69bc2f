import { expect, it } from 'vitest';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();

it.each([
  ['a list', 'tags', 'צה"ל', '["צה\\"ל"]', '["חדש"]'],
  ['a list, with its slash escaped', 'tags', 'כן/לא', '["כן\\/לא"]', '["חדש"]'],
  ["a block's settings", 'body', 'מו"פ', '<!-- wp:a {"label":"מו\\u0022פ"} /-->', '<!-- wp:a {"label":"חדש"} /-->'],
  ['JSON that PHP wrote', 'summary', 'קץ', '{"a":"\\u05e7\\u05e5!"}', '{"a":"חדש!"}'],
])('finds and replaces a text that is stored escaped in %s', async (_where, field, text, before, after) => {
  const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article()];
  await room.colleagueSets(article, field, before);
  const { matches } = await agent.call('find_text', { text, panels: ['articles'] });
  expect(matches).toContainEqual(expect.objectContaining({ ...article, field }));
  await agent.call('replace_text', { find: text, replace: 'חדש', panels: ['articles'] });
  expect((await room.stored(article))[field]).toBe(after);
});

it("replaces a text in the agent's own queued work too", async () => {
  const [agent, edited, onSite] = [await room.agent(), await room.article(), await room.article('<p>03-777</p>')];
  const fields = { title: 'Queued', category_id: 1, body: '<p>Call 03-777</p>' };
  const queued = [
    await agent.call('save_record', { panel: 'articles', fields }),
    await agent.call('save_record', { ...edited, fields: { summary: 'Ring 03-777' } }),
    await agent.call('save_record', { ...onSite, fields: { summary: 'Also 03-777' } }),
    await agent.call('replace_text', { find: '03-777', replace: '04-888' }),
  ];
  expect(queued[3]).toMatchObject({ records: 3, matches: 4 });
  await room.desk.approve(...queued.map((answer) => answer.approval_id));
  const made = { id: (await room.change(queued[0])).result.id as number };
  expect(await Promise.all([made, edited, onSite].map(room.stored))).toMatchObject([
    { body: '<p>Call 04-888</p>' },
    { summary: 'Ring 04-888' },
    { summary: 'Also 04-888', body: '<p>04-888</p>' },
  ]);
});

it('says that a text is not in a field which a queued record leaves empty', async () => {
  const agent = await room.agent();
  const { id } = await agent.call('save_record', { panel: 'articles', fields: { title: 'Bare', category_id: 1 } });
  const edit = { panel: 'articles', id, field: 'body', edits: [{ find: 'a', replace: 'b' }] };
  expect(await agent.fail('edit_text', edit)).toMatchObject({ code: 'text_not_found' });
});

it('finds a phrase behind a hundred newer records that hold only one of its words', async () => {
  const [agent, article] = [await room.agent(), await room.article('<p>The harbourmaster said no</p>')];
  for (let count = 0; count < 101; count++) await room.article('<p>A harbourmaster</p>');
  const found = await agent.call('find_text', { text: 'the harbourmaster said', panels: ['articles'] });
  expect(found).toMatchObject({ matches: [article], paging: { total_results: 1, has_more: false } });
});
