import sharp from 'sharp';
import { beforeAll, expect, it } from 'vitest';
import type { Login, TestSite } from '../plugin-site.ts';
import { freshWord, warningsOf } from './visitors.ts';

const field = (name: string, type: string, label: string, more = {}) => ({
  key: `field_${freshWord()}`,
  name,
  type,
  label,
  ...more,
});
const bound = (key: string) =>
  `<!-- wp:paragraph {"metadata":{"bindings":{"content":{"source":"acf/field","args":{"key":"${key}"}}}}} --><p></p><!-- /wp:paragraph -->`;
const boundImage = (key: string) =>
  `<!-- wp:image {"metadata":{"bindings":{"url":{"source":"acf/field","args":{"key":"${key}"}}}}} --><figure class="wp-block-image"><img src="" alt=""/></figure><!-- /wp:image -->`;

export function acfBehaviours(site: TestSite, login: Login) {
  const panel = 'pages';
  const [phone, motto, photo, shots, related, hours] = ['phone', 'motto', 'photo', 'shots', 'related', 'hours'].map(
    (name) => `${name}_${freshWord()}`,
  ) as string[];
  let pages: { id: number; link: string }[];

  async function queuePicture(name: string) {
    const noise = { type: 'gaussian', mean: 128, sigma: 30 } as const;
    const bytes = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red', noise } })
      .png()
      .toBuffer();
    return site.agent.call('import_media', { data: bytes.toString('base64'), filename: `${name}.png` });
  }

  beforeAll(async () => {
    const content = bound(phone!) + bound(motto!) + boundImage(photo!);
    pages = [];
    for (const title of ['North', 'South'])
      pages.push(await site.rest('POST', '/wp/v2/pages', { title, status: 'publish', content }));
    const fields = [
      field(phone!, 'text', 'טלפון', { required: true }),
      field(motto!, 'text', 'Motto'),
      field(photo!, 'image', 'Front photo', { return_format: 'array' }),
      field(shots!, 'gallery', 'Shots'),
      field(related!, 'relationship', 'Related'),
      field(hours!, 'repeater', 'Opening hours', {
        sub_fields: [field('day', 'text', 'Day'), field('icon', 'image', 'Icon')],
      }),
    ];
    const location = pages.map(({ id }) => [{ param: 'page', operator: '==', value: String(id) }]);
    const input = { key: `group_${freshWord()}`, title: 'Branch', show_in_rest: true, location, fields };
    await site.rest('POST', '/wp-abilities/v1/abilities/scf/import-field-group/run', { input });
    for (const { id } of pages) await site.rest('POST', `/wp/v2/pages/${id}`, { acf: { [phone!]: '03-555 a\\\\b' } });
  });

  it('shows the fields with their labels', async () => {
    const { form } = await site.agent.call('panel_schema', { panel, refresh: true });
    expect(
      form.fields.filter(({ name }: any) => [phone, photo, shots].some((key) => name === `acf.${key}`)),
    ).toMatchObject([
      { label: 'טלפון', type: 'text' },
      { label: 'Front photo', type: 'file' },
      { label: 'Shots', type: 'gallery' },
    ]);
  });

  it('writes pictures, a gallery, relations and a repeater beside a required field, and undoes them', async () => {
    const [{ id, link }, other] = pages as [any, any];
    const name = `door${freshWord()}`;
    const picture = await queuePicture(name);
    const file = picture.storage_id;
    const fields = {
      [photo!]: file,
      [shots!]: [file],
      [related!]: [other.id, 1],
      [hours!]: [{ day: 'Sunday', icon: file }],
    };
    const { approval_id: write } = await site.agent.call('save_record', { panel, id, fields: { acf: fields } });
    await site.desk.approve(picture.approval_id, write);
    expect(await site.desk.changesOf(write)).toMatchObject([
      { status: 'applied', result: expect.not.objectContaining({ discrepancies: expect.anything() }) },
    ]);
    const { html } = await site.visit(link);
    expect(html).toContain(`${name}.png`);
    expect(html).toContain('03-555 a\\b');
    const stored = (await site.rest('GET', `/wp/v2/pages/${id}`)).acf;
    expect(stored).toMatchObject({
      [related!]: [other.id, 1],
      [hours!]: [{ day: 'Sunday', icon: { id: stored[shots!][0] } }],
    });

    const replaced = await site.apply('replace_text', {
      find: '03-555',
      replace: '04-777',
      panels: [panel],
      ids: [id],
    });
    expect((await site.visit(link)).html).toContain('04-777 a\\b');
    const undone = await site.undo(replaced, { write });
    expect(undone.map(({ status, result }) => [status, result.discrepancies])).toEqual(
      undone.map(() => ['applied', undefined]),
    );
    expect((await site.visit(link)).html).not.toContain(`${name}.png`);
    expect((await site.agent.call('get_record', { panel, id })).fields).toMatchObject({
      [`acf.${photo}`]: null,
      [`acf.${shots}`]: [],
      [`acf.${related}`]: [],
      [`acf.${hours}`]: [],
    });
  });

  it('says in the check how to show a hidden group', async () => {
    const input = {
      key: `group_${freshWord()}`,
      title: `Hidden ${freshWord()}`,
      fields: [field(freshWord(), 'text', 'Note')],
    };
    await site.rest('POST', '/wp-abilities/v1/abilities/scf/import-field-group/run', { input });
    const warnings = await warningsOf(site);
    expect(warnings).toContain('Show in REST API');
    expect(warnings.includes(input.title)).toBe(login === 'administrator');
  });

  it('sets one field on many records', async () => {
    await site.apply('set_field', { panel, ids: pages.map(({ id }) => id), field: `acf.${motto}`, value: 'תמיד פתוח' });
    for (const { link } of pages) expect((await site.visit(link)).html).toContain('תמיד פתוח');
  });
}
