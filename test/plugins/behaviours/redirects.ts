import { beforeAll, expect, it } from 'vitest';
import type { TestSite } from '../plugin-site.ts';
import { freshWord } from './visitors.ts';

export function redirectBehaviours(site: TestSite) {
  const panel = 'redirects';
  beforeAll(async () => {
    await site.agent.call('panel_schema', { panel, refresh: true });
  });

  it('adds, changes, disables and deletes a redirect, and undoes each', async () => {
    const from = `/ישן-${freshWord()}/`;
    const leadsTo = async () => (await site.visit(from)).location;
    const made = await site.apply('save_record', { panel, fields: { from: site.url + encodeURI(from), to: '/one/' } });
    expect(made.changes[0]!.result.discrepancies).toBeUndefined();
    expect(await site.visit(from)).toMatchObject({ status: 301, location: '/one/' });
    await expect(site.agent.call('save_record', { panel, fields: { from, to: '/x/' } })).rejects.toThrow(
      /exists already/,
    );

    const moved = await site.apply('save_record', { panel, id: made.id, fields: { to: '/two/', code: 302 } });
    expect(await site.visit(from)).toMatchObject({ status: 302, location: '/two/' });
    await site.undo(moved);
    const disabled = await site.apply('set_field', { panel, id: made.id, field: 'enabled', value: false });
    expect(await leadsTo()).toBeNull();
    await site.undo(disabled);
    expect(await site.visit(from)).toMatchObject({ status: 301, location: '/one/' });

    const deleted = await site.apply('delete_record', { panel, id: made.id });
    expect(await leadsTo()).toBeNull();
    await site.undo(deleted);
    expect(await leadsTo()).toBe('/one/');
    expect((await site.agent.call('list_rows', { panel, q: from })).rows).toMatchObject([{ from, to: '/one/' }]);
    await site.undo(made);
    expect(await leadsTo()).toBeNull();
  });

  it("keeps a rule's own options when an address is replaced in it", async () => {
    const [url, host] = [`/Case-${freshWord()}`, `${freshWord()}.example`];
    const source = { flag_case: true, flag_trailing: true, flag_query: 'ignore', flag_regex: false };
    const rule = { url, match_type: 'url', action_type: 'url', action_code: 307, group_id: 1, match_data: { source } };
    await site.rest('POST', '/redirection/v1/redirect', { ...rule, action_data: { url: `https://${host}/a` } });
    await site.apply('replace_text', { find: `https://${host}`, replace: 'https://new.example' });
    expect(await site.visit(`${url.toLowerCase()}?x=1`)).toMatchObject({
      status: 307,
      location: 'https://new.example/a',
    });
  });
}
