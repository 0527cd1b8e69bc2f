import { text } from '../php.ts';
import type { Tool } from './tool.ts';

const seoChanges: Tool = {
  name: 'seo_changes',
  description: 'Lists the SEO titles and descriptions of the articles that changed last.',
  input: {},
  run: async ({ db }) => ({
    changes: await db.query(
      'SELECT id, meta_title, meta_description, date_updated FROM CRM_articles ORDER BY date_updated DESC LIMIT 10',
    ),
  }),
};

const siteStats: Tool = {
  name: 'site_stats',
  description: 'Counts the articles, the published ones and their views.',
  input: {},
  saysReadOnly: true,
  run: async ({ db }) => ({
    ...(await db.first(
      'SELECT COUNT(*) AS articles, SUM(is_active) AS published, SUM(views) AS views FROM CRM_articles',
    )),
  }),
};

const setTicker: Tool = {
  name: 'set_ticker',
  description: 'Sets the line of breaking news at the top of the site.',
  input: { text: 'string' },
  required: ['text'],
  write: 'queued',
  async run({ db }, input) {
    await db.query("UPDATE CRM_settings SET value = ? WHERE name = 'ticker'", [text(input.text)]);
    return { ticker: text(input.text) };
  },
};

const pooshSend: Tool = {
  name: 'poosh_send',
  description: 'Sends a push message to subscribers. The stand-in only records it.',
  input: { message: 'string' },
  required: ['message'],
  write: 'queued',
  run: async ({ db }, input) => ({
    message_id: await db.insert('CRM_poosh_messages', { message: text(input.message), date_created: await db.time() }),
  }),
};

export const EXTRA_TOOLS = [seoChanges, siteStats, setTicker, pooshSend];
