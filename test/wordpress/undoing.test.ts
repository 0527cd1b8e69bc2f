import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, type TestAgent, startDesk } from '../support/desk.ts';
import { type WordPress, lacksWordPress, startWordPress } from '../support/wordpress.ts';

describe.skipIf(lacksWordPress)("undoing an agent's work on WordPress", () => {
  let wp: WordPress;
  let desk: Desk;
  let agent: TestAgent;
  const make = async (panel: string, fields: object) => (await wp.rest('POST', `/wp/v2/${panel}`, fields)).id;
  const stored = async (panel: string, id: unknown) => {
    const { modified: _modified, ...fields } = (await agent.call('get_record', { panel, id })).fields;
    // An undated draft shows the time of its last save.
    return fields.status === 'draft' ? { ...fields, date: undefined } : fields;
  };

  /** Gives the undo's one change. */
  async function applyAndUndo(tool: string, args: Record<string, unknown>) {
    const { approval_id } = await agent.call(tool, args);
    await desk.approve(approval_id);
    const undo = await desk.api.history.undo.mutate({ writes: [approval_id] });
    const changes = [...(await desk.changesOf(approval_id)), ...(await desk.changesOf(undo.writes[0]!.id))];
    for (const { status, result } of changes)
      expect([status, result.problem, result.discrepancies]).toEqual(['applied', undefined, undefined]);
    return changes.at(-1)!;
  }

  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    await desk.addSite(wp.siteFile());
    agent = await desk.addAgent('blog');
  });
  afterAll(async () => {
    await desk.close();
    await wp.close();
  });

  const draft = { title: 'צה"ל & co', content: '<p>a\\b</p>\r\n', categories: [1] };
  const published = { ...draft, status: 'publish' };
  const scheduled = { ...draft, status: 'future', date: '2099-01-01T09:00:00' };
  const widget = { id_base: 'block', sidebar: 'footer', instance: { raw: { content: '<p>Call us</p>' } } };
  const link = { title: 'Call', url: 'tel:035550100' };

  it.each([
    [
      'posts',
      published,
      'save_record',
      { fields: { title: 'x', slug: 'חדש', categories: [], meta: { subtitle: 'y' } } },
    ],
    ['posts', published, 'set_field', { field: 'sticky', value: true }],
    ['posts', published, 'delete_record', {}],
    ['posts', draft, 'delete_record', {}],
    ['posts', draft, 'form_action', { action: 'publish' }],
    ['posts', draft, 'save_record', { fields: { status: 'future', date: '2099-05-01 10:00' } }],
    ['posts', scheduled, 'form_action', { action: 'Publish' }],
    ['posts', scheduled, 'delete_record', {}],
    ['comments', { post: 1, content: 'Hello' }, 'form_action', { action: 'Mark as spam' }],
    ['widgets', widget, 'edit_text', { field: 'instance.content', edits: [{ find: 'us', replace: 'me' }] }],
    ['widgets', widget, 'delete_record', {}],
    ['menu-items', link, 'save_record', { fields: { url: 'tel:1' } }],
  ])('%s %#: leaves the record as it was', async (panel, fields, tool, args) => {
    const id = await make(panel, fields);
    if (panel === 'widgets') await wp.rest('POST', `/wp/v2/widgets/${id}`, { sidebar: 'footer' });
    const before = await stored(panel, id);
    await applyAndUndo(tool, { panel, id, ...args });
    expect(await stored(panel, id)).toEqual(before);
  });

  it('puts a restored post back in the trash', async () => {
    const id = await make('posts', published);
    await wp.rest('DELETE', `/wp/v2/posts/${id}`);
    await applyAndUndo('form_action', { panel: 'posts', id, action: 'Restore' });
    expect(await stored('posts', id)).toMatchObject({ status: 'trash' });
  });

  it('files a post that comes out of the trash under the category that was remade meanwhile', async () => {
    const category = await agent.call('save_record', { panel: 'categories', fields: { name: 'Harbour' } });
    const fields = { title: 'Boats', categories: [1, category.id] };
    const post = await agent.call('save_record', { panel: 'posts', fields });
    await desk.approve(category.approval_id, post.approval_id);
    const { id } = (await desk.changesOf(post.approval_id))[0]!.result;
    const undo = async (...writes: number[]) => (await desk.api.history.undo.mutate({ writes })).writes[0]!.id;

    const [remade, ...rest] = await desk.changesOf(await undo(await undo(category.approval_id, post.approval_id)));
    expect(rest).toMatchObject([{ status: 'applied' }, { status: 'applied' }]);
    const back = await stored('posts', id);
    expect([back.status, new Set(back.categories)]).toEqual(['draft', new Set([1, remade!.result.id])]);
  });

  it('puts removed widgets back in their places', async () => {
    const ids: string[] = [];
    for (const content of ['a', 'b', 'c', 'd'])
      ids.push(await make('widgets', { id_base: 'block', sidebar: 'footer', instance: { raw: { content } } }));
    const area = async () => (await wp.rest('GET', '/wp/v2/sidebars/footer')).widgets;
    await wp.rest('POST', '/wp/v2/sidebars/footer', { widgets: ids });
    const writes: number[] = [];
    for (const id of ids.slice(1, 3))
      writes.push((await agent.call('delete_record', { panel: 'widgets', id })).approval_id);
    await desk.approve(...writes);
    expect(await area()).toEqual([ids[0], ids[3]]);
    await desk.api.history.undo.mutate({ writes });
    expect(await area()).toEqual(ids);
  });

  it.each([
    ['categories', { name: 'Q & A', description: 'שאלות' }],
    ['menu-items', link],
    ['template-parts', { slug: 'aside', title: 'Aside', content: '<p>Hi</p>' }],
  ])('makes a deleted record of %s again', async (panel, fields) => {
    const id = await make(panel, fields);
    const before = await stored(panel, id);
    const { result } = await applyAndUndo('delete_record', { panel, id });
    expect(await stored(panel, result.id)).toEqual(before);
  });
});
