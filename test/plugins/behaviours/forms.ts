import { expect, it } from 'vitest';
import type { TestSite } from '../plugin-site.ts';
import { freshWord } from './visitors.ts';

export function formBehaviours(site: TestSite) {
  const panel = 'contact-forms';

  it("replaces and edits a form's texts, keeps the rest of its mail, and undoes that", async () => {
    const word = `word${freshWord()}`;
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
}
