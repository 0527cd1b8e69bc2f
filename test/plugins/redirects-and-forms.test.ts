import { beforeAll, describe, expect, it } from 'vitest';
import { fresh } from './fresh.ts';
import { lacksPluginSite, LOGINS, usePluginSite } from './plugin-site.ts';

describe.skipIf(lacksPluginSite)('Redirection, as an administrator', () => {
  const site = usePluginSite('administrator', ['redirection']);
  const panel = 'redirects';
  beforeAll(async () => {
    // What its setup wizard does.
    for (let step = 0; step < 10 && (await site.rest('POST', '/redirection/v1/plugin/data', {})).inProgress; step++);
    await site.agent.call('panel_schema', { panel, refresh: true });
  });

  it('adds, changes, disables and deletes a redirect, and undoes each', async () => {
    const from = `/ישן-${fresh()}/`;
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
    const [url, host] = [`/Case-${fresh()}`, `${fresh()}.example`];
    const source = { flag_case: true, flag_trailing: true, flag_query: 'ignore', flag_regex: false };
    const rule = { url, match_type: 'url', action_type: 'url', action_code: 307, group_id: 1, match_data: { source } };
    await site.rest('POST', '/redirection/v1/redirect', { ...rule, action_data: { url: `https://${host}/a` } });
    await site.apply('replace_text', { find: `https://${host}`, replace: 'https://new.example' });
    expect(await site.visit(`${url.toLowerCase()}?x=1`)).toMatchObject({
      status: 307,
      location: 'https://new.example/a',
    });
  });
});

describe.skipIf(lacksPluginSite).each(LOGINS)('Contact Form 7, as an %s', (login) => {
  const site = usePluginSite(login, ['contact-form-7']);
  const panel = 'contact-forms';

  it("replaces and edits a form's texts, keeps the rest of its mail, and undoes that", async () => {
    const word = `word${fresh()}`;
    const route = '/contact-form-7/v1/contact-forms';
    const form = `<label>Your ${word}\n[text* your-name]</label>\n[submit "Send ${word}"]`;
    const mail = { subject: 'Old', recipient: 'a@example.invalid', body: '[your-name]', use_html: true };
    const { id, properties } = await site.rest('POST', route, {
      context: 'save',
      title: 'Contact',
      form,
      mail,
      mail_2: mail,
    });
    const content = `[contact-form-7 id="${id}"]`;
    const { link } = await site.rest('POST', '/wp/v2/pages', { title: 'Contact', status: 'publish', content });

    const replaced = await site.apply('replace_text', { find: word, replace: 'שם' });
    const { html } = await site.visit(link);
    expect(html).toContain('Your שם');
    expect(html).toContain('value="Send שם"');

    const fields = { 'mail.subject': 'New \\ subject', 'messages.mail_sent_ok': 'תודה' };
    const edited = await site.apply('save_record', { panel, id, fields });
    expect(edited.changes[0]!.result.discrepancies).toBeUndefined();
    expect((await site.rest('GET', `${route}/${id}`)).properties).toMatchObject({
      mail: { ...properties.mail, subject: 'New \\ subject' },
      messages: { ...properties.messages, mail_sent_ok: 'תודה' },
    });
    await site.undo(edited, replaced);
    expect((await site.rest('GET', `${route}/${id}`)).properties).toMatchObject(properties);
  });
});

describe.skipIf(lacksPluginSite)('Redirection, as an editor', () => {
  const site = usePluginSite('editor', ['redirection']);

  it('is named in the check, and once among what a search left out', async () => {
    expect(JSON.stringify(await site.desk.api.sites.check.mutate({ site: 'site' }))).toContain(
      'Redirection does not let',
    );
    const { unsearched } = await site.agent.call('find_text', { text: 'mug' });
    expect(JSON.stringify(unsearched).match(/Redirection/g)).toHaveLength(1);
  });
});
