import assert from 'node:assert/strict';
import { openCore } from '../../server/core.ts';
import type { Files } from '../../server/mirror/files/files.ts';
import type { Bench } from './bench.ts';
import { alternate, median, milliseconds } from './figures.ts';

const WORDS =
  'בירושלים חיפה הכנסת ממשלה הפגנה שלג חוף כדורגל בחירות מסיבת עיתונאים ראש העיר תלמידים רכבת שוק מדבר ילדים harbour festival portrait minister stadium sunset'.split(
    ' ',
  );
const QUERIES = [
  '',
  'י',
  'ף',
  'ש ל',
  'של',
  'ירושלים',
  'יְרוּשָׁלַיִם',
  'שלג ירושלים חוף רכבת שוק',
  'IMG_77777',
  '7',
  'PORTRAIT',
];

const ITEMS = 100_000;
const WITHOUT_MATCH = ['אין כזה', 'ממשלהפגנה'];

function fill(index: Files) {
  let state = 1;
  const word = () => WORDS[((state = Math.imul(state, 1_664_525) + 1_013_904_223) >>> 8) % WORDS.length]!;
  const words = (length: number) => Array.from({ length }, word);
  for (let first = 1; first <= ITEMS; first += 1000) {
    const ids = Array.from({ length: 1000 }, (_, at) => first + at);
    index.keep(ids.map((id) => ({ id, name: `IMG_${id}.jpg`, description: words(8).join(' '), tags: words(2) })));
  }
}

/** Through the API, for a page of 100. The index is filled directly, and the site is stopped so that it stays so. */
export async function search(bench: Bench) {
  const [site, first] = [await bench.wordPress(), await bench.paneldesk()];
  const { id: siteId } = await first.api.sites.add.mutate({ file: site.file });
  await Promise.all([site.proxy.stop(), first.stop('SIGKILL')]);
  const core = await openCore({ home: first.home });
  fill(core.mirrors.of(siteId).files);
  await core.close();
  const desk = await bench.paneldesk({ home: first.home });
  const searching = (text: string) => () =>
    milliseconds(async () => {
      const { items } = await desk.api.library.search.query({ siteId, text });
      assert.equal(items.length === 0, WITHOUT_MATCH.includes(text), text);
    });
  const ways = Object.fromEntries([...QUERIES, ...WITHOUT_MATCH].map((text) => [text, searching(text)]));
  const times = Object.values(await alternate({ rounds: 9, warmUp: 1 }, ways)).sort((a, b) => median(b) - median(a));
  const work = `Searching 100,000 media items: the slowest of ${times.length} searches`;
  bench.report.figure({ work, unit: 'ms', values: times[0]!, limit: 20 });
}
