import { randomBytes } from 'node:crypto';
import { ADMIN_ID, EDITOR_ID } from '../accounts.ts';
import type { Database } from '../database/database.ts';
import { PANELS, slugOf } from '../panels/catalogue.ts';
import { storeFile } from '../storage.ts';
import { drawPicture } from './picture.ts';
import { CATEGORIES, CONTACT, PARAGRAPHS, PHONE, STORIES, WALKING_GUIDE } from './stories.ts';

const DAY_MS = 86_400_000;
const FIRST_DAY = Date.UTC(2026, 0, 4, 8);
const PICTURES = [
  ['harbour-hills', 'The hills above the harbour'],
  ['sunrise', 'זריחה מעל הגבעות'],
  ['dunes', 'Dunes at the north beach'],
  ['שקיעה', 'שקיעה ליד המגדלור'],
  ['quarry-trail', 'The trail above the quarry'],
  ['waves', 'גלים בחוף הצפוני'],
  ['morning-mist', 'Morning mist over the valley'],
] as const;

const day = (offset: number): string =>
  new Date(FIRST_DAY + offset * DAY_MS).toISOString().slice(0, 19).replace('T', ' ');

async function seedAdmins(db: Database): Promise<void> {
  const editorPanels = [];
  for (const { name, title, developerOnly, form, create } of PANELS) {
    const id = await db.insert('CRM_adminPanel_panels', { name, title, perm_developer: developerOnly ? 1 : 0 });
    await db.insert('CRM_adminPanel_panels_options', { panel_id: id, title, page: 'index' });
    if (form && create)
      await db.insert('CRM_adminPanel_panels_options', { panel_id: id, title: 'Add', page: 'insert' });
    if (name === 'articles' || name === 'media') editorPanels.push(id);
  }
  for (const [id, uname, group, perms] of [
    [ADMIN_ID, 'dana', 'Managers', '-1'],
    [EDITOR_ID, 'noam', 'Editors', editorPanels.join(',')],
  ] as const) {
    const groupId = await db.insert('CRM_adminPanel_groups', { name: group, perms });
    const password = randomBytes(16).toString('hex');
    await db.insert('CRM_adminPanel_admins', { id, uname, name: `Demo ${uname}`, password, group_id: groupId });
  }
}

/** English stories get the odd ids and Hebrew ones the even. The last four are drafts. */
async function seedArticles(db: Database): Promise<void> {
  for (let index = 0; index < STORIES.en.length * 2; index++) {
    const lang = index % 2 ? 'he' : 'en';
    const story = Math.floor(index / 2);
    const [title, opening] = STORIES[lang][story]!;
    const category = story % CATEGORIES.length;
    const paragraphs = [opening, ...PARAGRAPHS[lang].filter((_, position) => position !== story % 4)];
    await db.insert('CRM_articles', {
      title,
      slug: slugOf(title),
      summary: `<p><em>${opening}</em></p>`,
      body: [
        ...paragraphs.map((paragraph) => `<p>${paragraph}</p>`),
        ...(index === 0 ? WALKING_GUIDE : []),
        ...(story % 6 === 0 ? [CONTACT[lang]] : []),
      ].join('\n'),
      category_id: category + 1,
      kind: story === 18 ? 'guide' : 'news',
      lang,
      priority: story % 3,
      color: CATEGORIES[category]!.color,
      image: (index % PICTURES.length) + 1,
      tags: JSON.stringify([CATEGORIES[category]!.tags[lang], '2026']),
      regions: JSON.stringify([story % 2 ? 'centre' : 'harbour']),
      meta_title: title,
      meta_description: story % 5 === 4 ? '' : opening,
      is_active: story < 20 ? 1 : 0,
      views: story < 20 ? 120 + ((index * 397) % 2400) : 0,
      date_created: day(index * 7),
      date_updated: day(index * 7),
    });
  }
  for (const [ord, file] of [2, 3].entries()) {
    await db.insert('CRM_articles_gallery', { item_id: 1, storage_id: file, ord });
  }
}

async function seedEvents(db: Database): Promise<void> {
  for (const [title, place, topic] of [
    ['Jazz on the quay', 'The old port', 'music'],
    ['שעת סיפור בספרייה', 'הספרייה העירונית', 'ילדים'],
    ['Beach clean-up', 'North beach', 'volunteering'],
  ]) {
    const description = `<p>${title} · ${PHONE}</p>`;
    const event = { title, place, description, starts_at: day(400), is_active: 1, date_created: day(300) };
    const id = await db.insert('CRM_events', event);
    await db.insert('CRM_events_content', { item_id: id, lang: 'he' });
    await db.insert('CRM_events_topics', { item_id: id, value: topic });
  }
}

export async function seedContent(db: Database): Promise<void> {
  await seedAdmins(db);
  for (const [name, description] of PICTURES) {
    const caption = { description, tags: 'landscape, נוף', copyrights: 'Harbour Post' };
    await storeFile(db, `${name}.png`, drawPicture(name, 640, 360), caption);
  }
  await storeFile(db, 'hidden-proof.png', drawPicture('proof', 64, 36), { is_hidden: '1' });
  for (const [ord, { title, color }] of CATEGORIES.entries()) {
    await db.insert('CRM_categories', { title, description: '', color, ord, date_created: day(0) });
  }
  await seedArticles(db);
  await seedEvents(db);
  await db.insert('CRM_settings', { name: 'ticker', value: 'The promenade reopens on Sunday', date_created: day(0) });
}
