import type { TranslatedCode } from '../../../server/common/problem-codes/index.ts';
import { agents } from './agents.ts';
import { app } from './app.ts';
import { clients } from './clients.ts';
import { connection } from './connection.ts';
import { database } from './database.ts';
import { media } from './media.ts';
import { mirror } from './mirror.ts';
import { planning } from './planning.ts';
import { review } from './review.ts';
import { sending } from './sending.ts';
import { text } from './text.ts';
import { tools } from './tools.ts';
import { wizzo } from './wizzo.ts';
import { wordpress } from './wordpress.ts';

/**
 * `{{name}}` takes a value of the problem's `extra`, and `{{english}}` the particulars: the site's own words where there
 * are any, or else the whole message.
 */
export const HEBREW_PROBLEMS: Record<TranslatedCode, string> = {
  ...agents,
  ...app,
  ...clients,
  ...connection,
  ...database,
  ...media,
  ...mirror,
  ...planning,
  ...review,
  ...sending,
  ...text,
  ...tools,
  ...wizzo,
  ...wordpress,
};
