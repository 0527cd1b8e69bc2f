import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { reviewDesk } from '../screens/approvals-setup.ts';
import { blocks } from '../support/blocks.ts';
import { lacksChromium } from '../support/browser.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { ALIKE, compareWithSite, picture } from './likeness.ts';

const heading = (words: string) =>
  `<!-- wp:heading -->\n<h2 class="wp-block-heading">${words}</h2>\n<!-- /wp:heading -->`;
const list = (...items: string[]) =>
  `<!-- wp:list -->\n<ul class="wp-block-list">${items.map((item) => `<!-- wp:list-item -->\n<li>${item}</li>\n<!-- /wp:list-item -->`).join('')}</ul>\n<!-- /wp:list -->`;
const image = ({ id, source_url }: any) =>
  `<!-- wp:image {"id":${id},"sizeSlug":"full"} -->\n<figure class="wp-block-image size-full"><img src="${source_url}" alt="" class="wp-image-${id}"/></figure>\n<!-- /wp:image -->`;

describe.skipIf(lacksWordPress || lacksChromium)('the Page view beside the real page', () => {
  let wp: WordPress;
  beforeAll(async () => void (wp = await startWordPress()));
  afterAll(() => wp?.close());
  const review = reviewDesk(() => wp.siteFile());
  const addPost = async (title: string, content: string, more = {}): Promise<number> =>
    (await wp.rest('POST', '/wp/v2/posts', { title, content, status: 'publish', ...more })).id;
  const save = (id: number, fields: object) => review.queue('save_record', { panel: 'posts', id, fields });
  const linkOf = async (id: number) => (await wp.rest('GET', `/wp/v2/posts/${id}`)).link;
  const compare = (name: string, writes: number[], id: number) =>
    compareWithSite(review.desk, review.browser, { name, writes, address: () => linkOf(id) });
  const upload = async (hue: number) => wp.upload(`hue-${hue}.png`, await picture(hue));
  const OPENING = `The harbour's gate opens at <strong>nine</strong> -- "sharp", they say...`;

  const THEMES = {
    block: { text: blocks, image, use: () => () => {} },
    classic: {
      text: (...parts: string[]) => parts.join('\n\n'),
      image: ({ id, source_url }: any) =>
        `<img class="alignnone size-full wp-image-${id}" src="${source_url}" alt="" width="960" height="540" />`,
      use() {
        cpSync(join(import.meta.dirname, 'classic-theme'), join(dirname(wp.uploadsFolder), 'own-themes/harbour'), {
          recursive: true,
        });
        return wp.addPlugin(`register_theme_directory(WP_CONTENT_DIR . '/own-themes');
          foreach (['template', 'stylesheet'] as $name) {
            add_filter("pre_option_$name", fn() => 'harbour');
            add_filter("pre_option_{$name}_root", fn() => '/own-themes');
          }`);
      },
    },
  };

  describe.each(['block', 'classic'] as const)('on a %s theme', (kind) => {
    const theme = THEMES[kind];
    let switchBack: () => void;
    beforeAll(async () => {
      switchBack = theme.use();
      await wp.sql("DELETE FROM wp_posts WHERE post_type = 'post'");
      await addPost('With a list', `${heading('Tides')}${list('High', 'Low')}`);
      await addPost('With a picture', theme.text('An older story.'), { featured_media: (await upload(10)).id });
    });
    afterAll(() => switchBack());

    it('matches for an edit of the text and the title', async () => {
      const id = await addPost('Opening hours', theme.text('Boats leave daily.', OPENING, 'שלום לכל הבאים.'));
      const edited = OPENING.replace('nine', `ten o'clock`);
      const content = theme.text('Boats leave daily.', edited, `A new line - it's "new".`, 'שלום לכל הבאים.');
      const write = await save(id, { title: `The "new" hours`, content });
      expect(await compare(`${kind}-text`, [write], id)).toEqual({ ...ALIKE, notes: '' });
    });

    it('matches for a new picture in the text', async () => {
      const id = await addPost('The fleet', theme.text('Boats leave daily.', 'They return at dusk.'));
      const content = [
        theme.text('Boats leave daily.'),
        theme.image(await upload(200)),
        theme.text('They return at dusk.'),
      ].join('\n\n');
      expect(await compare(`${kind}-picture`, [await save(id, { content })], id)).toEqual({
        ...ALIKE,
        notes: expect.stringMatching(kind === 'block' ? /may style them differently: image/ : /^$/),
      });
    });

    it('matches for a first main picture that is not uploaded yet', async () => {
      const id = await addPost('The pier', theme.text('It was built of oak.'));
      const data = (await picture(kind === 'block' ? 90 : 300)).toString('base64');
      const file = await review.call('import_media', { data, filename: `pier-${kind}.png` });
      const write = await save(id, { featured_media: file.storage_id });
      expect(await compare(`${kind}-main`, [file.approval_id, write], id)).toMatchObject(ALIKE);
    });

    it('matches for a new article, and says whose page it borrows', async () => {
      const more =
        kind === 'block'
          ? `${heading('What to bring')}\n\n${list('A hat', 'Water')}`
          : '<h2>What to bring</h2>\n<ul>\n<li>A hat</li>\n</ul>';
      const fields = {
        title: 'The regatta',
        status: 'publish',
        featured_media: (await upload(140)).id,
        content: `${theme.text(OPENING)}\n\n${more}`,
      };
      const write = await review.queue('save_record', { panel: 'posts', fields });
      const address = async () => linkOf((await review.desk.changesOf(write))[0]!.result.id as number);
      const found = await compareWithSite(review.desk, review.browser, {
        name: `${kind}-new`,
        writes: [write],
        address,
        downToChange: true,
      });
      expect(found).toEqual({ ...ALIKE, notes: expect.stringContaining('Drawn in the page of') });
    });
  });
});
