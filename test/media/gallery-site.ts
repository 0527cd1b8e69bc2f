import { decodeHTML } from 'entities';
import type { WordPressOptions } from '../support/wordpress.ts';
import { importing } from './import-steps.ts';
import { wordPressSite } from './sites.ts';

const textOf = (html = '') => decodeHTML(html.replaceAll(/<[^>]*>/g, '')).trim();

/** Imports into published articles of a real WordPress, which are then read as a visitor reads them. */
export function importingIntoArticles(options?: WordPressOptions) {
  const steps = importing(() => wordPressSite(options));
  const site = () => steps.given.site as Awaited<ReturnType<typeof wordPressSite>>;

  /** Answers the choice that puts a gallery in it. */
  async function article(content = '') {
    const { id } = await site().rest('POST', '/wp/v2/posts', { title: 'A story', content, status: 'publish' });
    return { panel: 'posts', id: id as number };
  }

  async function visit({ id }: { id: number }) {
    const page = await (await fetch(`${site().url}/?p=${id}`)).text();
    const html = /class="entry-content[^]*?(?=<\/main>|<footer)/.exec(page)![0];
    const figures = html.matchAll(/<figure class=["'](?:wp-block-image|gallery-item)[^]*?<\/figure>/g);
    return {
      html,
      galleries: html.match(/class=["'](wp-block-gallery|gallery) /g)?.length ?? 0,
      pictures: Array.from(figures, ([figure]) => ({
        name: decodeURIComponent(/ src="[^"]*\/([^"/]*?)(-\d+x\d+|-scaled)?\.\w+"/.exec(figure)![1]!),
        alt: textOf(/ alt="([^"]*)"/.exec(figure)?.[1]),
        caption: textOf(/<figcaption[^]*<\/figcaption>/.exec(figure)?.[0]),
      })),
    };
  }

  const shown = async (gallery: { id: number }) =>
    (await visit(gallery)).pictures.map(({ name, caption }) => [name, caption]);

  return { ...steps, site, article, visit, shown };
}
