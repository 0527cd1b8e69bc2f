import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('inputs that WordPress could only ignore', () => {
  const blog = useBlog();
  const post = { panel: 'posts', id: 1 };
  const params = { lang: 'he' };

  it.each([
    ['panel_schema', { panel: 'posts', form_page: 'seo' }, 'form_page'],
    ['list_rows', { panel: 'posts', params }, 'params'],
    ['list_rows', { panel: 'posts', page: 'drafts' }, 'page'],
    ['get_record', { ...post, params }, 'params'],
    ['save_record', { ...post, params, fields: { title: 'New' } }, 'params'],
    ['set_field', { ...post, params, field: 'title', value: 'New' }, 'params'],
    ['set_field', { ...post, tblID: 'pages', field: 'title', value: 'New' }, 'pages'],
    ['form_action', { ...post, params, action: 'Switch to draft' }, 'params'],
    ['delete_record', { ...post, params }, 'params'],
    ['list_rows', { panel: 'posts', filters: { colour: 'red' } }, 'colour'],
    ['list_rows', { panel: 'posts', filters: { id: [1, 9] } }, 'no range'],
    ['list_rows', { panel: 'posts', filters: { author: ['2', ''] } }, 'no range'],
    ['list_rows', { panel: 'posts', filters: { categories: [] } }, 'empty list'],
    ['list_rows', { panel: 'posts', filters: { date: ['2020-01-01', '2021-01-01', '2022-01-01'] } }, '[from, to]'],
    ['list_rows', { panel: 'posts', order_by: 'colour' }, 'colour'],
    ['list_rows', { panel: 'templates', order_dir: 'desc' }, 'order_dir'],
  ])('%s refuses %j', async (tool, input, named) => {
    expect((await blog.auto.fail(tool, input)).error).toContain(named);
    expect(await blog.stored(post)).toMatchObject({ status: 'publish', title: { raw: 'Hello world!' } });
  });

  it('takes empty params for none', async () => {
    expect((await blog.auto.call('get_record', { ...post, params: {} })).fields.title).toBe('Hello world!');
  });

  it("refuses to change a widget's type", async () => {
    const widget = await blog.make('widgets', {
      id_base: 'block',
      sidebar: 'footer',
      instance: { raw: { content: 'Hi' } },
    });
    expect((await blog.auto.fail('save_record', { ...widget, fields: { id_base: 'text' } })).error).toContain(
      'id_base',
    );
  });
});
