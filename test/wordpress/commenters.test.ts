import { beforeAll, describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)("commenters' addresses", () => {
  const blog = useBlog();
  const panel = 'comments';
  let address: string;
  let users: { panel: string; id: number };
  let visitors: typeof users;
  const listed = (input: object) => blog.auto.call('list_rows', { panel, ...input });
  const idsFor = async (input: object) => (await listed(input)).rows.map(({ id }) => id);

  beforeAll(async () => {
    users = await blog.make(panel, { post: 1, content: 'Thanks for the harbour tip', status: 'hold' });
    const visitor = { author_name: 'Dana', author_email: 'dana@visitor.invalid' };
    visitors = await blog.make(panel, { post: 1, content: 'A harbour tip', ...visitor });
    address = (await blog.stored(users)).author_email;
  });

  it("gives a user's through no read, search or filter", async () => {
    expect(address).toContain('@');
    const answers = [
      await blog.auto.call('get_record', users),
      await listed({ fields: ['author_email'] }),
      await blog.auto.call('find_text', { text: address.split('@')[1] }),
    ];
    expect(JSON.stringify(answers)).not.toContain(address);
    expect(await listed({ q: address })).toMatchObject({ rows: [], paging: { total_results: 0 } });
    expect(await idsFor({ filters: { author_email: address } })).toEqual([]);
    expect(await idsFor({ where: { author_email: { contains: address } } })).toEqual([]);
    const both = await blog.auto.fail('list_rows', { panel, filters: { author_email: address, author: 1 } });
    expect(both.code).toBe('not_permitted');
  });

  it("still finds comments by their words, and by a visitor's address", async () => {
    expect((await idsFor({ q: 'harbour tip' })).toSorted()).toEqual([users.id, visitors.id]);
    expect(await idsFor({ q: 'dana@visitor' })).toEqual([visitors.id]);
    expect(await idsFor({ filters: { author_email: 'dana@visitor.invalid' } })).toEqual([visitors.id]);
  });

  it("leaves a user's as it is through a save of every field, and refuses another", async () => {
    const { fields } = await blog.auto.call('get_record', users);
    const saved = await blog.apply('save_record', { ...users, fields: { ...fields, content: 'Thanks' } });
    const approved = await blog.apply('form_action', { ...users, action: 'Approve' });
    expect(await blog.stored(users)).toMatchObject({ author_email: address, content: { raw: 'Thanks' } });
    for (const undone of [approved, saved]) expect(await blog.undo(undone)).toMatchObject([{ status: 'applied' }]);
    const refused = await blog.auto.fail('save_record', { ...users, fields: { author_email: 'x@example.invalid' } });
    expect(refused.code).toBe('not_permitted');
    expect(await blog.stored(users)).toMatchObject({ author_email: address, status: 'hold' });
  });

  it("changes a visitor's, and undoes that", async () => {
    const saved = await blog.apply('save_record', { ...visitors, fields: { author_email: 'noa@visitor.invalid' } });
    expect((await blog.stored(visitors)).author_email).toBe('noa@visitor.invalid');
    await blog.undo(saved);
    expect((await blog.stored(visitors)).author_email).toBe('dana@visitor.invalid');
  });
});
