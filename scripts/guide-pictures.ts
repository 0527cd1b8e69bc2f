// Makes the pictures in docs/guide/pictures, by using the app on the demo site. Run it after a screen changes.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import sharp from 'sharp';
import { drawPicture } from '../demo/content/picture.ts';
import { type Host, openHost } from '../server/host/host.ts';
import { connectAgent } from '../test/support/agent.ts';
import { goTo, settle, startBrowser, type TestBrowser } from '../test/support/browser.ts';
import { scratchUser } from '../test/support/scratch-user.ts';
import { buildIfNeeded } from './ready.ts';
import { root } from './run.ts';

const FOLDER = join(root, 'docs/guide/pictures');
const WINDOW = { width: 1180, height: 700 };
const site = 'demo';
const panel = 'articles';

/** Each language works on articles of the demo site that are written in it. */
const STORIES = {
  en: {
    name: 'English',
    labels: { page: 'Page', useSheet: 'Use its captions', applyOnTop: 'Apply on top', keep: 'Keep the site’s' },
    article: 1,
    reasons: ['Update the story from the press release', 'Shorter titles for the front page'],
    title: 'Harbour promenade reopens on Sunday',
    edit: ['a cycle lane and 140 new trees', 'a cycle lane, night lighting and 160 new trees'],
    shorter: ['Jazz festival returns to the port', 'Sailing club takes the youth title'],
    colleague: 'Jazz festival returns to the marina',
    album: 'Ridge walk',
    captions: ['Sunrise', 'The first ridge', 'Looking north', 'Midday', 'The way down', 'Evening', 'Dusk', 'Camp'],
    credit: 'Photo desk',
  },
  he: {
    name: 'עברית',
    labels: { page: 'עמוד', useSheet: 'שימוש בכיתובים', applyOnTop: 'החלה על הגרסה הנוכחית', keep: 'הנוסח שבאתר' },
    article: 2,
    reasons: ['עדכון הכתבה לפי הודעת העירייה', 'כותרות קצרות לדף הבית'],
    title: 'הטיילת נפתחת מחדש ביום ראשון',
    edit: ['שביל אופניים ו-140 עצים', 'שביל אופניים, תאורת לילה ו-160 עצים'],
    shorter: ['פסטיבל הג׳אז חוזר לרציף', 'אליפות נוער למועדון השיט'],
    colleague: 'פסטיבל הג׳אז חוזר למרינה',
    album: 'טיול ברכס',
    captions: ['זריחה', 'הרכס הראשון', 'מבט צפונה', 'צהריים', 'הדרך למטה', 'ערב', 'דמדומים', 'המחנה'],
    credit: 'דסק הצילום',
  },
} as const;
type Language = keyof typeof STORIES;
type Story = (typeof STORIES)[Language];
type Take = (name: string, once: Locator) => Promise<void>;

function camera(page: Page, language: Language): Take {
  return async (name, once) => {
    await once.first().waitFor();
    await page.mouse.move(0, 0);
    await page.waitForFunction('[...document.images].every((image) => image.complete)');
    await settle(page);
    await sharp(await page.screenshot())
      .png({ palette: true, colours: 128, dither: 0 })
      .toFile(join(FOLDER, `${name}-${language}.png`));
  };
}

/** The agent of Claude Desktop's switch, with the token that was written into its settings. */
async function switchOn({ api, mcp }: Host, settingsFile: string): ReturnType<typeof connectAgent> {
  await api.clients.connect.mutate({ site, client: 'claude-desktop' });
  const token = /"PANELDESK_TOKEN": "([^"]+)"/.exec(readFileSync(settingsFile, 'utf8'))![1]!;
  return connectAgent(mcp, token);
}

function writeAlbum(folder: string, { captions, credit }: Story): void {
  mkdirSync(folder);
  const rows = captions.map((caption, index) => {
    const name = `IMG_${2041 + index}.png`;
    writeFileSync(join(folder, name), drawPicture(name, 900, 600));
    return [name, caption, credit].join();
  });
  writeFileSync(join(folder, 'captions.csv'), ['File,Caption,Credit', ...rows].join('\n'));
}

async function tour(
  host: Host,
  browser: TestBrowser,
  language: Language,
  user: ReturnType<typeof scratchUser>,
): Promise<void> {
  const { api } = host;
  const story = STORIES[language];
  const { article, labels, reasons } = story;
  const page = await browser.open(host.ui, { language, ...WINDOW });
  const take = camera(page, language);
  const button = (name: string): Locator => page.getByRole('button', { name });

  await button(story.name).click();
  await take('start', page.getByRole('textbox'));

  await api.demo.start.mutate();
  const agent = await switchOn(host, user.install('claude-desktop'));
  user.install('cursor');
  await agent.call('audit_site');
  await goTo(page, '/clients');
  await take('apps', page.getByRole('switch', { checked: true }));

  const { fields } = await agent.call('get_record', { panel, id: article });
  const { approval_id: update } = await agent.call('save_record', {
    panel,
    id: article,
    fields: { title: story.title, body: fields.body.replace(...story.edit) },
    __reason: reasons[0],
  });
  const retitle = { panel, field: 'title', __reason: reasons[1] };
  const { approval_id: clashing } = await agent.call('set_field', {
    ...retitle,
    id: article + 2,
    value: story.shorter[0],
  });
  await agent.call('set_field', { ...retitle, id: article + 4, value: story.shorter[1] });
  await goTo(page, `/approvals/${update}`);
  await take('review', page.locator('ins', { hasText: '160' }));
  await page.getByText(labels.page, { exact: true }).click();
  await take('page', page.locator('iframe').last().contentFrame().getByText('160'));

  const { token } = await api.agents.add.mutate({ site, name: 'colleague', mode: 'auto' });
  const colleague = await connectAgent(host.mcp, token);
  await colleague.call('set_field', { ...retitle, id: article + 2, value: story.colleague });
  await api.approvals.approve.mutate({ writes: [clashing] });
  await goTo(page, `/approvals/${clashing}`);
  await button(labels.applyOnTop).click();
  await take('conflict', page.getByText(labels.keep));

  const album = join(user.folder, story.album);
  writeAlbum(album, story);
  const draft = await api.imports.create.mutate({ siteId: 1, paths: [album], choices: {} });
  await goTo(page, `/import/${draft.id}`);
  await button(labels.useSheet).click();
  await page.waitForFunction(
    (caption) => [...document.querySelectorAll('textarea')].some(({ value }) => value === caption),
    story.captions[0],
  );
  await take('import', page.locator('li img').nth(3));

  await Promise.all([agent.client.close(), colleague.client.close(), browser.finishTest()]);
}

await buildIfNeeded();
rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
const browser = await startBrowser();
try {
  for (const language of ['en', 'he'] as const) {
    // A user of its own, so that no real AI client or keychain is touched.
    const user = scratchUser('editor');
    Object.assign(process.env, user.env, { PANELDESK_KEYCHAIN: 'off', PANELDESK_PROXY: 'off' });
    const host = await openHost({ role: 'foreground', home: join(user.folder, 'data'), port: 0 });
    try {
      await tour(host, browser, language, user);
    } finally {
      await host.close();
      user.remove();
    }
  }
} finally {
  await browser.close();
}
