import { describe, expect, it } from 'vitest';
import { photo } from '../support/photos.ts';
import { elementorBehaviours, LAYOUT, widget } from './behaviours/elementor.ts';
import { freshWord, publish } from './behaviours/visitors.ts';
import { lacksPluginSite, LOGINS, usePluginSite } from './plugin-site.ts';

const typed = ($$type: string, value: unknown) => ({ $$type, value });

describe.skipIf(lacksPluginSite).each(LOGINS)('Elementor behind a page cache, as an %s', (login) => {
  const site = usePluginSite(login, ['elementor', 'cache-enabler']);
  elementorBehaviours(site, login);

  it.runIf(login === 'administrator')('edits the widgets that came with version 4', async () => {
    const name = freshWord();
    const picture = await site.rest(
      'POST',
      '/wp/v2/media',
      new File([new Uint8Array(await photo(2))], `${name}.jpg`, { type: 'image/jpeg' }),
    );
    const words = (text: string) => typed('html-v3', { content: typed('string', text), children: [] });
    const elements = [
      widget('b100001', 'e-heading', { title: words('Old heading') }),
      widget('b100002', 'e-button', {
        text: words('Go'),
        link: typed('link', { destination: typed('url', 'https://example.com/old') }),
      }),
      widget('b100003', 'e-image', {
        image: typed('image', {
          src: typed('image-src', { id: null, url: typed('url', 'https://example.com/old.jpg') }),
          size: typed('string', 'full'),
        }),
      }),
    ];
    const layout = JSON.stringify([{ id: 'f100001', elType: 'e-flexbox', settings: [], elements }]);
    const { record, html } = await publish(site, 'pages', {
      meta: { _elementor_edit_mode: 'builder', _elementor_data: layout },
    });
    const edits = [
      { element: 'b100001', duplicate: true, set: { 'title.content': 'New heading' } },
      { element: 'b100002', set: { 'link.destination': 'https://example.com/new' } },
      { element: 'b100003', set: { 'image.src': picture.id } },
    ];
    await site.apply('save_record', { ...record, fields: { [LAYOUT]: { edits } } });
    expect(await html()).toMatch(new RegExp(`Old heading.*New heading.*example.com/new.*${name}`, 's'));
  });
});
