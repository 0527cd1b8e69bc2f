import { setTimeout as sleep } from 'node:timers/promises';
import { seededDice } from '../support/dice.ts';
import type { Fault } from '../support/fault-proxy.ts';
import type { Site } from './bench.ts';
import { FIRST_POST, POST_COLUMNS } from './seeds.ts';

export const PHONE = '03-555-0100';
export const OLD_NAME = 'Zenith Holdings';
export const RARE_WORDS = 'midnight regatta';

const INSERTED_AT_ONCE = 500;
const SYLLABLES = 'ba ko ri men tal sha vor ne li dus pra gem of ith ul con er sta qui wo'.split(' ');

/** Paragraphs of made-up words, of which a few are common and most are rare, as in a language. */
function paragraphs(dice: ReturnType<typeof seededDice>) {
  const words = Array.from({ length: 20_000 }, () =>
    Array.from({ length: 1 + dice.below(4) }, () => dice.pick(SYLLABLES)).join(''),
  );
  const text = () => Array.from({ length: 20 + dice.below(70) }, () => words[dice.below(1 + dice.below(words.length))]);
  return Array.from({ length: 5000 }, () => `${text().join(' ')}.`);
}

/**
 * Ten years of a news site. An article has up to `longest` paragraphs, and most are short: with 60 they average 7 KB.
 * Of every 20,000, 1,000 lack an excerpt, 1,000 name `OLD_NAME`, 300 give `PHONE`, and 10 have `RARE_WORDS`.
 */
export async function addArchive(site: Site, count: number, longest = 60) {
  const dice = seededDice(2027);
  const stock = paragraphs(dice);
  const row = (at: number) => {
    const texts = Array.from({ length: 1 + dice.below(1 + dice.below(longest)) }, () => dice.pick(stock));
    if (at % 200 < 3) texts.push(`Call ${PHONE} to book.`);
    if (at % 20 === 7) texts.push(`With thanks to ${OLD_NAME}.`);
    if (at % 2000 === 11) texts.push(`It ended with a ${RARE_WORDS}.`);
    const body = texts.map((text) => `<!-- wp:paragraph -->\n<p>${text}</p>\n<!-- /wp:paragraph -->`).join('\n\n');
    const date = new Date(Date.UTC(2016, 0) + (at / count) * 10 * 365 * 86_400_000).toISOString().slice(0, 19);
    const [title, excerpt] = [dice.pick(stock).slice(0, 50), at % 20 === 13 ? '' : texts[0]!.slice(0, 120)];
    const id = FIRST_POST + at;
    return [id, 1, date, date, date, date, 'post', 'publish', title, `story-${id}`, body, '', excerpt, '', '', ''];
  };
  await site.sql("DELETE FROM wp_posts WHERE post_type = 'post'; DELETE FROM wp_term_relationships");
  for (let from = 0; from < count; from += INSERTED_AT_ONCE) {
    const rows = Array.from({ length: Math.min(INSERTED_AT_ONCE, count - from) }, (_, at) => row(from + at));
    await site.sql(`INSERT INTO wp_posts (${POST_COLUMNS}) VALUES ?`, [rows]);
  }
  await site.sql(
    `INSERT INTO wp_term_relationships SELECT seq, 1, 0 FROM seq_${FIRST_POST}_to_${FIRST_POST + count - 1};
     ANALYZE TABLE wp_posts, wp_term_relationships`,
  );
}

export async function postsHolding(site: Site, text: string): Promise<number[]> {
  const sql = "SELECT ID AS id FROM wp_posts WHERE post_type = 'post' AND INSTR(post_content, ?) ORDER BY ID DESC";
  return (await site.sql(sql, [text])).map(({ id }: { id: number }) => id);
}

/** One line to the site, which all requests share. */
export function uplink(bitsPerSecond: number): Fault {
  let freeAt = 0;
  return async (seen, forward) => {
    freeAt = Math.max(freeAt, performance.now()) + (seen.body.length * 8000) / bitsPerSecond;
    if (seen.body.length > 0) await sleep(Math.max(0, freeAt - performance.now()));
    return forward();
  };
}
