import { escapeUTF8 } from 'entities';
import { Router } from 'express';
import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import { integer, text } from '../php.ts';
import { filePath } from '../storage.ts';

/** Editors' markup is shown as it is, so nothing in it may run or load from elsewhere. */
const POLICY = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'";
const PUBLISHED = `SELECT a.*, c.title AS category, s.name AS image_name FROM CRM_articles a
  LEFT JOIN CRM_categories c ON c.id = a.category_id LEFT JOIN CRM_storage s ON s.id = a.image WHERE a.is_active = 1`;
const STYLE = `
  body { margin: 0; font: 17px/1.6 system-ui, sans-serif; color: #1d232b; background: #faf8f4 }
  a { color: inherit; text-decoration: none } a:hover h2 { text-decoration: underline }
  img { display: block; width: 100%; aspect-ratio: 16 / 9; object-fit: cover; border-radius: 6px }
  .notice { position: sticky; top: 0; padding: 6px 16px; text-align: center; font-size: 14px; background: #ffe58a }
  header, main { max-width: 1100px; margin: auto; padding: 20px }
  header { display: flex; flex-wrap: wrap; gap: 8px 24px; justify-content: space-between; align-items: baseline }
  header a { font: bold 32px Georgia, serif } header span { color: #a61e1e; font-weight: 600 }
  main { border-top: 3px double }
  .grid { display: grid; gap: 28px; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)) }
  .grid h2 { margin: 2px 0; font-size: 19px; line-height: 1.3 } .grid p { margin: 4px 0; font-size: 15px }
  small { display: block; margin-top: 8px; color: #59626e } h1 { margin-top: 4px; line-height: 1.2 }
  .story { max-width: 720px; margin: auto }`;

const safe = (value: unknown): string => escapeUTF8(text(value));

function picture(id: unknown, name: unknown): string {
  return name ? `<img src="${safe(filePath(text(id), text(name)))}" alt="">` : '';
}

function byline(article: Row): string {
  return `<small><bdi>${safe(article.category)}</bdi> | <bdi>${safe(article.date_created?.slice(0, 10))}</bdi></small>`;
}

function direction({ lang, title }: Row): string {
  return (lang ? lang === 'he' : /\p{Script=Hebrew}/u.test(text(title))) ? 'dir="rtl" lang="he"' : 'dir="ltr"';
}

async function page(db: Database, title: unknown, content: string, description?: unknown): Promise<string> {
  const ticker = await db.first("SELECT value FROM CRM_settings WHERE name = 'ticker'");
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <title>${safe(title)}</title><meta name="description" content="${safe(description)}"><style>${STYLE}</style>
    <aside class="notice"><b>This is a stand-in for trying Paneldesk, not WIZZO.</b> The news is made up.
      <bdi lang="he">זהו אתר הדגמה ולא WIZZO. הידיעות בדויות.</bdi></aside>
    <header><a href="/">Harbour Post · חדשות הנמל</a><span dir="auto">${safe(ticker?.value)}</span></header>
    <main>${content}</main></html>`;
}

export function publicPages(db: Database): Router {
  const router = Router();
  router.use((_request, response, next) => {
    response.set({ 'Content-Security-Policy': POLICY, 'X-Content-Type-Options': 'nosniff' });
    next();
  });

  router.get('/', async (_request, response) => {
    const cards = (await db.query(`${PUBLISHED} ORDER BY a.date_updated DESC, a.id DESC LIMIT 60`)).map(
      (article) => `<article ${direction(article)}><a href="/articles/${article.id}">
        ${picture(article.image, article.image_name)}${byline(article)}<h2>${safe(article.title)}</h2></a>${text(article.summary)}</article>`,
    );
    response.send(await page(db, 'Harbour Post (stand-in)', `<div class="grid">${cards.join('')}</div>`));
  });

  router.get('/articles/:id', async (request, response, next) => {
    const article = await db.first(`${PUBLISHED} AND a.id = ?`, [integer(request.params.id)]);
    if (!article) return next();
    await db.query('UPDATE CRM_articles SET views = views + 1 WHERE id = ?', [article.id]);
    const gallery = await db.query(
      'SELECT s.id, s.name FROM CRM_articles_gallery g JOIN CRM_storage s ON s.id = g.storage_id WHERE g.item_id = ? ORDER BY g.ord',
      [article.id],
    );
    const story = `<article class="story" ${direction(article)}>${byline(article)}<h1>${safe(article.title)}</h1>
      ${picture(article.image, article.image_name)}${text(article.body)}
      <div class="grid">${gallery.map((file) => picture(file.id, file.name)).join('')}</div></article>`;
    response.send(await page(db, article.meta_title || article.title, story, article.meta_description));
  });

  router.get('/storage/:id/:name', async (request, response, next) => {
    const file = await db.first(
      'SELECT ext, base64 FROM CRM_storage s JOIN CRM_storage_files f ON f.id = s.id WHERE s.id = ?',
      [integer(request.params.id)],
    );
    if (!file) return next();
    response.type(file.ext || 'bin').send(Buffer.from(text(file.base64), 'base64'));
  });

  router.use(async (_request, response) => {
    response.status(404).send(await page(db, 'Not found', '<h1>There is no such page, or it is not published</h1>'));
  });
  return router;
}
